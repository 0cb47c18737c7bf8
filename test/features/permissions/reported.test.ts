// Calls that users of other path guards reported as wrongly blocked, or wrongly let through.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { parseAction } from "../../../src/evidence/action.ts";
import { Enforcer } from "../../../src/features/permissions/enforcer.ts";
import { STARTERS } from "../../../src/features/permissions/starters.ts";
import { commitAll } from "../../support/git-project.ts";
import { load, PRESETS, project } from "./project.ts";

const EXAMPLES = ".env.example .env.sample .env.template .env.dist .env.local.example src/config.env.ts".split(" ");
const SECRETS = [".env", ".env.local", "prod.env"];
const place = project({
  [PRESETS]: { presets: STARTERS.filter(({ name }) => name === "no-secrets") },
  ...Object.fromEntries([...EXAMPLES, ...SECRETS, "a.json", "src/a.js"].map((name) => [name, "A=1\n"])),
});
rmSync(join(place.cwd, ".git"), { recursive: true });
commitAll(place.cwd);
const enforcer = new Enforcer(await load(place), () => true);

const read = (path) => ["read", { path }];
const bash = (command) => ["bash", { command }];
async function verdict(tool, input) {
  const call = { id: "1", tool, input };
  return (await enforcer.objection(call, parseAction(call, place)))?.verdict;
}

it.each([
  ...EXAMPLES.map(read),
  bash("grep -rn process.env src"),
  bash("echo .env >> .gitignore"),
  bash("jq .key a.json"),
  bash("git check-ignore .env"),
  bash("test -f .env && echo yes"),
  bash('node -e "console.log(process.env.PORT)"'),
  bash('node -e "const o={key:1};console.log(o.key)"'),
  bash('for f in src/*.js; do wc -l "$f"; done'),
  bash("git ls-files -o src | xargs wc -l"),
])("no-secrets lets %s %j run", async (tool, input) => expect(await verdict(tool, input)).toBeUndefined());

it.each([
  ...SECRETS.map(read),
  bash("echo A=1 >> .env"),
  bash("echo A=1 | tee -a .env"),
  bash("echo A=1>.env"),
  ["write", { path: ".env", content: "A=1" }],
  bash("sed -i s/A/B/ .env"),
])("no-secrets denies %s %j", async (tool, input) => expect(await verdict(tool, input)).toBe("deny"));
