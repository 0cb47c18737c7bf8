import { secretNames } from "./secret-names.ts";

// What a value looks like, whatever syntax it stands in.

const words = (list: string): RegExp => new RegExp(`^(?:${list.replaceAll(" ", "|")})[.,:;?!)]{0,2}$`, "i");

/** A sentence has one of these every few words, and a value has none. */
export const GRAMMAR = words(
  "a an the it its is are was were be been in on at to of or and but if for from with as by not no that this these who " +
    "what which when where why how we you i they must should can cannot could will would may has have had does do did " +
    "doesn't don't isn't can't won't too very still now then so also only just always never please your our their there",
);
/** Types, keywords, and what programs and people say about a secret. */
export const DESCRIPTION = words(
  "string str number int integer bool boolean bytes text varchar char any unknown object true false yes null nil none " +
    "undefined await raise throw hash new function fn async lambda yield return flag option argument optional required missing invalid " +
    "expired denied failed wrong right correct incorrect empty blank valid set unset ok okay fine good bad weak strong " +
    "short long same different safe unsafe secure insecure hidden shown known lost sent kept gone reset plain plaintext " +
    "clear here below above mandatory necessary random unique public private default old case error include omit " +
    "same-origin bearer basic read write env bcrypt scrypt jwt unexpected",
);

/** Stands for a value that is kept elsewhere, or for none. */
const STAND_IN =
  /^(?:\$[A-Z_][A-Z\d_]*|\$[a-z_]+|\$env:\w+|[$#]?\{[\w.:[\] ]*\}|\$\(.*|\$?\{\{.*|%\w+%|%s|<[\w -]+>|true|false|null|undefined|none|[^\p{L}\p{N}]{0,3}|[*•.]+)$/u;
/** A call, a member, an index or a generic type. */
const EXPRESSION =
  /^[&*!(@$]{0,2}(?:[A-Za-z_]+(?:\d{1,3}[A-Za-z_]*)?(?:\??\.|::|->))*(?:[A-Za-z_]+(?:\d{1,3}[A-Za-z_]*)?!?[([]|[A-Z][A-Za-z]+<[A-Za-z&]|(?<=\.|::|->)[A-Za-z_]+[!?)\]}]*$)|^(?:process\.env|os\.environ|this|self|req|config)[.[]|^[[({]\W*$/;
const IDENTIFIER = /^[&*$@(]?[A-Za-z_-]+[?!)\]}.:]*$/;
/** Algorithms, encodings and units, which have digits in their names. */
const TERM =
  /^(?:(?:sha|md|aes|rsa|hs|rs|es|ps|ed|x|utf|base|oauth|argon|pbkdf|pkcs|chacha|poly|secp|tls|ssl|https?|ipv|iso|rfc|u?int|float|[iuf]|v|gpt|win|python|node|java|log|line|step|cve)v?[-_]?\d+[a-z]{0,2}\d?|\d+(?:[a-z]{1,2}|bits?|bytes?|chars?|days?|min|hours?)?|[A-Za-z][a-z]*|[A-Z]+)$/i;
const PLACE =
  /^(?:[~.]{0,2}\/[\w.-]+\/|[A-Za-z]:\\|\w+:\/\/|\d{4}-\d\d-\d\d|[#-]+[a-z\d-]+$)|\.[a-z]{1,5}(?::\d+){0,2}$/;
/** Shorter than any issued key, and than most passwords. */
const LEAST_CHARS = 6;

export const isStandIn = (value: string): boolean => STAND_IN.test(value) || value.startsWith("__JEV_REDACTED_");
export const isExpression = (value: string): boolean => EXPRESSION.test(value);
export const isIdentifier = (value: string): boolean => IDENTIFIER.test(value);

/** Three plain words or more that make no sentence. Two are more often a remark, such as "user input". */
export function isPassphrase(value: string): boolean {
  const all = value.split(" ");
  return all.length > 2 && all.every((word) => /^[A-Za-z\d]+$/.test(word) && !isRemark(word));
}

/** Whether a word belongs to a sentence about a secret, as "not", "hashed", "optional" and "8" do. */
export function isRemark(word: string): boolean {
  return (
    GRAMMAR.test(word) ||
    /[a-z]{2}(?:ed|ing|ly|[ai]ble|ive|al|less|ful|ous|[ae]nt)$|^\d{1,3}$|^(?:sha|md|argon)-?\d/i.test(word)
  );
}

/** As `api_key` and `newPassword` are: the name of a secret, where its value could have stood. */
export function isAnotherName(value: string): boolean {
  return isIdentifier(value.replaceAll(" ", "_")) && !secretNames(value).next().done;
}

/** Letters with digits or symbols among them, as in `hunter2`, that are no term, path, version or piece of code. */
export function isOpaque(value: string): boolean {
  if (value.length < LEAST_CHARS || isStandIn(value) || PLACE.test(value) || isExpression(value)) return false;
  if (!/[A-Za-z]/.test(value)) return false;
  if (/[A-Za-z\d][!@#$%^&*]+[A-Za-z\d]|\d[!@#$%^&*]/.test(value)) return true;
  if (!/\d/.test(value)) return value.length >= 16 && turnsIn(value, /[a-z][A-Z]/g) * 4 >= value.length;
  const parts = value.split(/[-_./:=+,]/).filter(Boolean);
  return parts.some((part) => /\d/.test(part) && !TERM.test(part)) || parts.some((part) => /^\d{5,}$/.test(part));
}

/** Opaque enough to be taken for a secret with nothing but a name nearby. `user42` and a commit's hash are not. */
export function isRandom(value: string): boolean {
  if (!isOpaque(value) || /^(?:[\da-f]{7,12}|[\da-f]{40})$/.test(value)) return false;
  const turns = turnsIn(value, /\d(?=[A-Za-z])|[A-Za-z](?=\d)|[!@#$%^&*]/g);
  const hasMixedCase = value.length >= 16 && turnsIn(value, /[A-Z]/g) * 3 >= value.length && /[a-z]/.test(value);
  return turns >= 3 || hasMixedCase || (turns >= 2 && /[!@#$%^&*]/.test(value)) || !/\d/.test(value);
}

function turnsIn(value: string, turn: RegExp): number {
  return value.match(turn)?.length ?? 0;
}
