import type { Span } from "../text/pattern.ts";

// Every loop here is bounded, or is a plain character class that succeeds once entered, so time is linear.

/** The start of a word, also after an escape such as `\n` or `%20`. */
const EDGE = String.raw`(?:^|[^A-Za-z0-9]|\\[nrt]|%[0-9A-F]{2})`;

interface Shape {
  /** The secret is group 1 if there is one, else the whole match. */
  readonly regex: RegExp;
  /** What the secret must also match, where the shape alone occurs in ordinary text. */
  readonly confirm?: RegExp;
}

/** Rewrites `x{20,}` as `x{20}x*`, because V8 runs out of stack on megabytes of the first. */
const anyOf = (...regexes: RegExp[]): string =>
  regexes.map((regex) => regex.source.replace(/(\[[^\]]+\]|\\w)\{(\d+),\}/g, "$1{$2}$1*")).join("|");

const DISTINCTIVE_TOKENS = anyOf(
  /gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,}|gl(?:pat|rt|dt|ptt)-[\w.-]{16,}/,
  /(?:AKIA|ASIA)[A-Z0-9]{16,}|AIza[\w-]{30,}|ya29\.[\w.-]{20,}|GOCSPX-[\w-]{20,}/,
  /xox[abeoprs]-[\w-]{10,}|xapp-\d-[\w-]{10,}|hooks\.slack\.com\/(?:services|workflows)\/[\w/]{20,}/,
  /discord(?:app)?\.com\/api\/webhooks\/[\w/-]{20,}|\d{8,10}:AA[\w-]{30,}/,
  /sk-(?:ant|proj|or-v1|svcacct)-[\w-]{20,}|[sr]k_(?:live|test)_[A-Za-z0-9]{16,}|whsec_[\w+/=]{20,}/,
  /pypi-AgE[\w-]{20,}|do[opr]_v1_[a-f0-9]{32,}|shp(?:at|ca|pa|ss)_[a-f0-9]{32,}|dckr_pat_[\w-]{20,}/,
  /SG\.[\w-]{22}\.[\w-]{20,}|AGE-SECRET-KEY-1[A-Z0-9]{20,}|lin_api_\w{20,}|sb_secret_[\w-]{20,}|ATATT3[\w=-]{20,}/,
);
const SHORT_PREFIX_TOKENS = anyOf(
  /(?:sk|xai|pplx|tvly)-[\w-]{20,}|hv[sb]\.[\w-]{20,}/,
  /(?:npm|hf|gsk|r8|sbp|ntn|sk)_[A-Za-z0-9]{30,}/,
);

/**
 * A full line of a PEM or OpenSSH key, which may come without its markers: 64 to 76 characters of base64, perhaps with
 * a diff's mark or an escape stuck to it. Some JSON writers escape `/` and `+`.
 */
export const KEY_LINE = /(?<![A-Za-z0-9+/])(?:[A-Za-z0-9+/]|\\\/|\\u002[Bb]){64,80}={0,2}(?![A-Za-z0-9+/])/;
/** A path or a hash of that length has fewer capitals. */
export const RANDOM_CASE = /^(?=.*[a-z])(?:[^A-Z]*[A-Z]){14}/;

const SHAPES: readonly Shape[] = [
  { regex: new RegExp(DISTINCTIVE_TOKENS, "dg") },
  // Issued tokens have a long unbroken run; `sk-learn-model-selection` has none.
  { regex: new RegExp(`${EDGE}(${SHORT_PREFIX_TOKENS})`, "dg"), confirm: /[A-Za-z0-9]{16}|[a-z][A-Z]|\d[A-Za-z]/ },
  { regex: /eyJ[\w-]{8}[\w-]*(?:\.[\w-]+){0,4}/dg, confirm: /\./ },
  // A block that was cut short runs to the end of the text.
  { regex: /-----BEGIN [A-Z0-9 ]{1,40}-----[\s\S]*?(?:-----END [A-Z0-9 ]{1,40}-----|$)/dg },
  { regex: new RegExp(KEY_LINE, "dg"), confirm: RANDOM_CASE },
  // A driver's address with no scheme, as in `root:X@tcp(db:3306)/app` and `scott/X@//db`.
  { regex: /\w:([^\s:"'`]{1,128})@(?:tcp6?|unix)?\(/dg },
  { regex: /(?:\bsqlplus(?: -\w+)? |:oracle:\w{1,8}:)\w{1,64}\/([^\s@]{1,128})/dg },
  { regex: /\bidentified (?:with \w{1,40} )?by \\?["']([^"'\\\n]{1,256})/dgi },
  { regex: /bearer(?: |%20)([\w.~+/=-]{16}[\w.~+/=-]*)/dgi, confirm: /[\dA-Z]/ },
  // A lone short user name, as in `ssh://git@host`, is no secret.
  { regex: /:\\?\/\\?\/([^\s/"<>]{1,2048})@/dg, confirm: /:|.{16}/ },
  // The same, for a password with a slash in it. Digits before the slash are a port.
  { regex: /:\/\/([\w.-]{1,64}:(?!\d{1,5}\/)[^\s@"]{1,128})@/dg },
  { regex: /[?&](?:key|sig|auth|jwt|pass|pwd|session(?:_?id)?|(?:x-\w{1,8}-)?signature)=([^\s&#"'\\]+)/dgi },
  { regex: /[?&]code=([\w.%~/-]{16}[\w.%~/-]*)/dg },
  { regex: /\bcurl\b[^\n]{0,300}? (?:-u ?|--user[ =])\\?["']?([^\s"']+)/dg, confirm: /:/ },
  { regex: /\b(?:(?:mysql|mariadb)[^\n;&|]{0,200}? -p|sshpass -p ?)(\S+)/dg },
  // Clients whose flag for a password is one letter.
  {
    regex:
      /\b(?:(?:mongo\w{0,8}|login)\b[^\n;&|]{0,200}? -p|redis-cli[^\n;&|]{0,200}? -a|(?:sqlcmd|bcp)[^\n;&|]{0,200}? -P) (?![-$])(\S+)/dg,
    confirm: /[^\d:]/,
  },
];

/** Where text has the shape of a credential, whatever it is called. */
export function findSecretShapes(text: string): Span[] {
  const spans: Span[] = [];
  for (const { regex, confirm } of SHAPES) {
    regex.lastIndex = 0;
    for (let match = regex.exec(text); match; match = regex.exec(text)) {
      const [start, end] = match.indices?.[1] ?? [match.index, regex.lastIndex];
      if (confirm?.test(text.slice(start, end)) ?? true) spans.push({ start, end });
    }
  }
  return spans;
}
