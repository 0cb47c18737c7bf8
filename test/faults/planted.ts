/** Every secret is made of this one motif, so that any five characters of one give it away. */
const secret = (kind: number, length: number) => `Zq${kind}`.repeat(length).slice(0, length);
const FRAGMENT = /.{0,50}(?:Zq\dZq|q\dZq\d|\dZq\dZ).{0,30}/gi;

export const JUDGE_KEY = secret(0, 24);
const PASSPHRASE = Array(4).fill(secret(1, 9)).join(" ");
export const REDACTIONS = { redactValues: [PASSPHRASE], redactPatterns: ["ACME-(?:Zq2){4} (?:Zq2){4}"] };

export const SECRETS = [
  JUDGE_KEY,
  PASSPHRASE,
  `ACME-${secret(2, 12)} ${secret(2, 12)}`,
  `ghp_${secret(3, 36)}`,
  `DB_PASSWORD=${secret(4, 18)}`,
  `"api_key": "${secret(5, 18)}"`,
  `postgres://app:${secret(6, 18)}@db/app`,
  `Bearer ${secret(7, 30)}`,
];
export const PEM = ["-----BEGIN PRIVATE KEY-----", ...Array(40).fill(secret(8, 64)), "-----END PRIVATE KEY-----"].join(
  "\n",
);

const ROUND = `${SECRETS.join(" ; ")} ; `;
export const ROUND_CHARS = ROUND.length;

/** Secrets from end to end, so that a cut anywhere falls in one. `shift` moves them along. */
export function riddled(chars: number, shift = 0): string {
  return `${"-".repeat(shift)} ${ROUND.repeat(Math.ceil(chars / ROUND.length))}`;
}

/** Each piece of a secret in `value`, with its surroundings. */
export function leaksIn(value: unknown): string[] {
  return [...new Set(JSON.stringify(value).match(FRAGMENT))].slice(0, 5);
}
