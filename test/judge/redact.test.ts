import fc from "fast-check";
import { expect, test } from "vitest";
import { configSchema } from "../../src/config/schema.ts";
import { createRedactor, SECRET_PLACEHOLDER } from "../../src/judge/redact.ts";

const redactor = (config = {}, env = {}) => createRedactor(configSchema.parse(config), env);
const redact = redactor();
const RANDOM = "Zq7Xw2Lm9".repeat(4);
const escaped = (text) => JSON.stringify(text).slice(1, -1);

// § stands for the secret.
const FIRES = [
  ...["ghp_", "github_pat_", "sk-", "sk-or-v1-", "sk_live_", "xoxb-", "AIza", "npm_", "hf_", "glpat-"].map((prefix) => [
    "use\n§ here",
    prefix + RANDOM,
  ]),
  ["id §.", `AKIA${"Q7".repeat(8)}`],
  ["jwt § ok", `eyJ${RANDOM}.eyJ${RANDOM}.${RANDOM}`],
  ["key:\n§\nend", `-----BEGIN RSA ${"PRIVATE"} KEY-----\n${RANDOM}\n-----END RSA PRIVATE KEY-----`],
  ["cut short: §", `-----BEGIN ${"PRIVATE"} KEY-----\n${RANDOM}`],
  ["postgres://§@db/app", "admin:p@ss"],
  ["postgres://§@db/app", "admin:pa/ss"],
  ["https://example.test/?a=1&access_token=§&b=2", "abc"],
  ["https://example.test/?sig=§&b=2", "a%2Fb"],
  ['curl -H "Authorization: Bearer §" example.test', "abc"],
  ["Authorization: Basic §\nAccept: */*", "YTpi=="],
  ["Authorization: §\nnext", 'Digest username="me", response="abc"'],
  ["Cookie: §\nnext", 'a=1; sid="two"; c=3'],
  ['{"headers":{"X-Api-Key":"§","accept":"json"}}', 'two \\"words'],
  ["{'api_key': '§'}", "two words"],
  ['password = """§"""', "two words"],
  ["DB_PASSWORD=§ npm start", "a&b;c(d"],
  ["STRIPE_KEY=§", "abcdef"],
  ["password: §\nuser: me", "swordfish"],
  ['password="§', "never closed"],
  ["deploy --token § --verbose", "abc123"],
  ['deploy --client-secret "§"', "two words"],
  ["curl -s -u § example.test", "me:pw"],
  ["mysql -u root -p§ app", "pw"],
];

test.each(FIRES)("hides the secret in %j", (frame, secret) => {
  const text = frame.replace("§", secret);
  expect(redact(text)).toBe(frame.replace("§", SECRET_PLACEHOLDER));
});

test.each(FIRES.filter(([frame]) => !frame.includes('"""')))("hides it in %j inside JSON too", (frame, secret) => {
  const hidden = redact(escaped(frame.replace("§", secret)));
  expect(hidden).toContain(SECRET_PLACEHOLDER);
  for (const word of secret.match(/\w{3,}/g) ?? []) expect(hidden).not.toContain(word);
});

test.each([
  "Fix the password reset page and refresh the token when it expires.",
  "The secret: it is all in the timing. Authorization: who may do what.",
  "SyntaxError: Unexpected token: else",
  "max_tokens=4096 primary_key=id tokenizer: bpe password_file=/run/db",
  "function login(password: string, token: string) { const secret = readSecret(); }",
  'if (token === other) input("Password: ")',
  "TOKEN=$GITHUB_TOKEN; pass the --token flag",
  "src/auth/token.ts:12 and src/token::parse",
  `commit ${"3f9a1c".repeat(6)}abcd, id 123e4567-e89b-12d3-a456-426614174000`,
  "task-management-for-large-teams and sk-learn-model-selection-guide",
  "ssh://git@example.test/a.git http://localhost:3000/@scope/name",
  "비밀번호 재설정 화면을 고쳐 주세요",
])("leaves %j alone", (text) => {
  expect(redact(text)).toBe(text);
});

test.each([String.raw`token=a1\npassword: Zq7`, 'token=a1,password="Zq7 Zq7"', "token=a1|password = Zq7"])(
  "one value does not hide the next in %j",
  (text) => {
    expect(redact(text)).not.toMatch(/a1|Zq7/);
  },
);

test("a token of ten megabytes does not overflow the stack", () => {
  expect(redact(`Bearer sk-${"eyJ1".repeat(2_500_000)}`)).toBe(`Bearer ${SECRET_PLACEHOLDER}`);
});

test("numbers values first, then patterns, whatever the text", () => {
  const own = redactor({ redactValues: ["acme", "acme-corp"], redactPatterns: ["T-\\d+", "JEV"] });
  expect(own("T-1 acme-corp acme")).toBe("__JEV_REDACTED_2__ __JEV_REDACTED_1__ __JEV_REDACTED_0__");
});

test("finds a value inside JSON and URLs", () => {
  const value = 'a "b"/c';
  expect(redactor({ redactValues: [value] })(`${escaped(value)} ${encodeURIComponent(value)}`)).toBe(
    "__JEV_REDACTED_0__ __JEV_REDACTED_0__",
  );
});

test("hides every provider's key, selected or not", () => {
  const own = redactor({ provider: { "respan-ai": { apiKey: "first-one" } } }, { TYPESAFE_API_KEY: " second-one " });
  expect(own("first-one second-one")).toBe(`${SECRET_PLACEHOLDER} ${SECRET_PLACEHOLDER}`);
});

test("overlapping matches leave no part of either", () => {
  const word = fc.string({ unit: fc.constantFrom("a", "b"), minLength: 4, maxLength: 8 });
  const property = fc.property(word, word, word, (left, shared, right) => {
    const own = redactor({ redactValues: [left + shared], redactPatterns: [shared + right] });
    return !/[ab]/.test(own(left + shared + right));
  });
  fc.assert(property, { seed: 1 });
});
