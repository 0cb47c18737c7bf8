import type { Span } from "../text/pattern.ts";

/** A name that says, or suggests, that a value near it is a secret. */
export interface SecretName extends Span {
  /** `DB_PASSWORD_PROD` holds a secret, whatever its value looks like. `cache_key` and `tokenColor` only might. */
  readonly isSure: boolean;
  /** People choose passwords, so one may be a plain word, a number or several words. */
  readonly isPassword: boolean;
}

/** Finds the names worth a closer look. Group 1 is a Korean or Chinese one, which is whole as it stands. */
const CANDIDATE =
  /pass|pw|psk|secret|token|key|cred|auth|cookie|salt|pepper|mnemonic|securestring|(?<![a-z])(?:pin|pat)(?![a-z])|(비밀 ?번호|비번|암호(?!화)|패스워드|[密口][码碼令]|토큰|시크릿|(?:비밀|인증|액세스|개인|(?<![가-힣]))키(?![워보])|[密秘私][钥鑰]|金鑰|令牌|[凭憑][证證据])/gi;
const CJK_PASSWORD = /번호|비번|암호|패스|[密口][码碼令]/;
/** No real name reaches further from its telling word, and the bound keeps the search linear. */
const NAME_CHARS = 60;
const NAME_CHARACTER = /[\w.-]/;
const WORD = /[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g;

const words = (list: string): RegExp => new RegExp(`^(?:${list.replaceAll(" ", "|")})$`);

const PASSWORD =
  /(?:pass(?:wor[dt]|wd|phrase|code)|pwd)s?$|(?<!^|by|com|sur|tres|over|under|multi|sub|low|high|band|render|x)pass$|^(?:pw|psk|mnemonic)$/;
const KINDS_OF_KEY =
  "api access secret private auth account client signing encryption license licence master subscription app session shared hmac";
const KIND_OF_KEY = words(KINDS_OF_KEY);
const SECRET = new RegExp(
  `(?:secret|token|credentials?|(?:${KINDS_OF_KEY.replaceAll(" ", "|")})key)$|^(?:authorization|cookie|creds)$`,
);
/** These have everyday meanings too. */
const AMBIGUOUS = words("key keys pass auth tokens secrets salt pepper pin pat");
/** Before `key` or `token`, these name something that is no secret. */
const HARMLESS_KIND = words(
  "public pub primary foreign sort partition cache idempotency row hot max min num total input output eos bos pad unk page",
);
/** After the telling word, these say that the value is a fact about the secret. */
const ATTRIBUTE = words(
  "file files path dir url uri endpoint host port id ids name names user username type kind length len size min max count " +
    "limit ttl timeout expiry expires expiration lifetime age policy regex pattern field label placeholder prompt header " +
    "prefix env var ref arn enabled required method mode provider algorithm format version error message command",
);
/** After the telling word, these only say which copy of the secret it is. */
const VARIANT = words(
  "\\d+ v prod production dev development stage staging test qa live local old new value val str string plain raw b base " +
    "hex primary secondary backup admin root ro rw confirm confirmation",
);

function classify(name: string, wordBefore: string): Omit<SecretName, keyof Span> | undefined {
  const parts = (name.replace("SecureString", "Password").match(WORD) ?? []).map((word) => word.toLowerCase());
  const at = parts.findLastIndex((word) => PASSWORD.test(word) || SECRET.test(word) || AMBIGUOUS.test(word));
  const [word, before = wordBefore, after] = [parts[at], parts[at - 1], parts.slice(at + 1)];
  if (word === undefined || before === "redacted" || after.some((one) => ATTRIBUTE.test(one))) return undefined;
  const isPassword = PASSWORD.test(word) || (word === "pass" && at > 0);
  if (!isPassword && HARMLESS_KIND.test(before)) return undefined;
  const isVariable = name === name.toUpperCase() && parts.length > 1;
  const isTelling =
    isPassword ||
    SECRET.test(word) ||
    (word === "key" && KIND_OF_KEY.test(before)) ||
    (at > 0 && (word === "auth" || (isVariable && !word.endsWith("s"))));
  // `PWD` alone is the shell's working directory.
  const isSure =
    isTelling && name !== "PWD" && name !== "OLDPWD" && (isVariable || after.every((one) => VARIANT.test(one)));
  return { isSure, isPassword };
}

/** Whether a field of this name holds a secret. */
export function isSecretName(name: string): boolean {
  return [...secretNames(name)].some(({ isSure, end }) => isSure && end === name.length);
}

export function* secretNames(text: string): Generator<SecretName> {
  let done = 0;
  for (const { 0: found, 1: cjk, index } of text.matchAll(CANDIDATE)) {
    if (index < done) continue;
    let [start, end] = [index, index + found.length];
    if (cjk !== undefined) {
      yield {
        start,
        end,
        isSure: cjk !== "키" || /api ?$/i.test(text.slice(Math.max(0, start - 4), start)),
        isPassword: CJK_PASSWORD.test(cjk),
      };
      continue;
    }
    while (index - start < NAME_CHARS && NAME_CHARACTER.test(text.charAt(start - 1))) start--;
    while (end - index < NAME_CHARS && NAME_CHARACTER.test(text.charAt(end))) end++;
    while (/[.-]/.test(text.charAt(end - 1))) end--;
    // In escaped text, the `n` of `\n` is no part of the name.
    if (start < index && /^\\[nrt]/.test(text.slice(start - 1, start + 1))) start++;
    done = end;
    const wordBefore = /([a-z]+) $/i.exec(text.slice(Math.max(0, start - 16), start))?.[1] ?? "";
    const kind = classify(text.slice(start, end), wordBefore.toLowerCase());
    if (kind !== undefined) yield { start, end, ...kind };
  }
}
