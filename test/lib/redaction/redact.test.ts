import fc from "fast-check";
import { expect, test } from "vitest";
import { createRedactor } from "../../../src/config/redactor.ts";
import { configSchema } from "../../../src/config/schema.ts";
import { SECRET_PLACEHOLDER } from "../../../src/lib/redaction/redact.ts";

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
  // A plain word shows that the syntax is understood, and not only the value's looks.
  ...[
    "DB_PASSWORD_PROD=§",
    "DB_PASSWORD_REPLICA=§",
    "API_KEY_2=§",
    "DB_PW=§",
    "Server=db;Uid=sa;Pwd=§;",
    "root:§@tcp(db:3306)/app",
    'const apiKey: string = "§";',
    'var dbPassword string = "§"',
    "define('DB_PASSWORD','§');",
    'os.getenv("DB_PASSWORD", "§")',
    "process.env.API_KEY ?? '§'",
    "- name: DB_PASSWORD\n  value: §\n- name: PORT",
    '{"name": "API_TOKEN", "value": "§"}',
    '<add key="DbPassword" value="§"/>',
    "<password>§</password>",
    "CREATE USER shop WITH PASSWORD '§';",
    "CREATE USER shop IDENTIFIED BY '§';",
    'dataSource.setPassword("§")',
    "API key: §",
    "keytool -storepass § -list",
    "redis-cli -h cache -a § ping",
    'ConvertTo-SecureString "§" -AsPlainText',
    "the password is §",
    "The password for the admin user is §, and it fails.",
    "비밀번호: §",
    "비밀번호는 §입니다",
    "密码：§",
    "数据库密码是§，连不上",
  ].flatMap((frame) => ["swordfish", "Zq7madeUp9Value2x"].map((secret) => [frame, secret])),
  ...["DB_PASSWORD=§\nPORT=1", "password: §\nuser: me", "Pwd=§;Uid=sa", "the passphrase is §."].map((frame) => [
    frame,
    "correct horse battery staple",
  ]),
  ...[
    "use § as the password",
    "password:\n  §",
    'auth=("admin", "§")',
    "<key>Password</key>\n<string>§</string>",
    'variable "db_password" {\n  type = string\n  default = "§"\n}',
    "echo § | docker login --password-stdin",
    "I changed the password to § today",
    "machine a login b password §",
    "비번 §로 접속해",
  ].map((frame) => [frame, "hunter2"]),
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
  "token = getToken()",
  "max_tokens: 100",
  "password: string",
  "login(user=user, password=password, token=self.token)",
  "const { password } = req.body; const apiKey = process.env.API_KEY; let token: Option<String> = None;",
  'headers = { token: accessToken, password: form.password }; fields = ["password", "email"]',
  '<input type="password" name="password"> <label for="password">Password</label>',
  "PASSWORD_MIN_LENGTH=8 TOKEN_URL=https://example.test/oauth2/token PWD=/home/me",
  "The password is wrong, the password is hashed with argon2id, and the token is a JWT signed with HS256.",
  "Password: must be at least 8 characters",
  "Fix the token refresh in src/auth2.ts, which broke in 3f9a1c2 for user42.",
  "비밀번호는 8자 이상이어야 하고, 토큰은 localStorage에 저장해. 비밀번호: 필수",
  "密码是必填项，令牌用 SHA256 签名。密码：至少8位",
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
