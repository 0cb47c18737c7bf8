import { spawnSync } from "node:child_process";
import { mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseAction } from "../../../src/evidence/action.ts";
import { Bans } from "../../../src/features/permissions/bans.ts";
import { Enforcer } from "../../../src/features/permissions/enforcer.ts";
import { commitAll, git } from "../../support/git-project.ts";
import { has } from "../../support/platform.ts";
import { scratchEnv } from "../../support/scratch-env.ts";
import { load, PRESETS, preset, project, SECRET } from "./project.ts";

const DENIED = ["private", "**/.env", "*.pem", "old"];
const NO_FILTER = { rewritesResults: false, guardsSubagents: true };
const hasRipgrep = spawnSync("rg", ["--version"]).status === 0;
/** BSD grep's `-R` follows no link, and its `--include` narrows the search wherever it stands. */
const GNU_ONLY = /^grep -R|--exclude=x --include/;
const canRun = (command) => (hasRipgrep || !/\brg\b/.test(command)) && (has("GNU grep") || !GNU_ONLY.test(command));

/** `private/a` has a change, `old/a` is deleted, `lib/.env` is tracked, and the other `.env` files are ignored. */
const place = project({
  [PRESETS]: { presets: [preset("p", Object.fromEntries(DENIED.map((path) => [path, "denied"])))] },
  ".gitignore": ".env\n!**/lib/.env\nbuild/\n/web/b.pem\n",
  ...Object.fromEntries(
    [".env", "app/.env", "lib/.env", "build/b.pem", "web/b.pem", "conf/.keys/b.pem", "old/a"].map((name) => [
      name,
      `token ${SECRET} ${name}\n`,
    ]),
  ),
  ...Object.fromEntries(
    ["app/a.ts", "lib/a.ts", "conf/a.ts", "src/b.ts", "src/c.ts"].map((name) => [name, "token open\n"]),
  ),
  "test.sh": "echo 3 passed\n",
});
rmSync(join(place.cwd, ".git"), { recursive: true });
mkdirSync(join(place.cwd, "links"));
symlinkSync("../.env", join(place.cwd, "links/settings"));
commitAll(place.cwd);
git(place.cwd, "rm", "-q", "old/a");
git(place.cwd, "commit", "-qm", "Drop a file");
writeFileSync(join(place.cwd, "src/b.ts"), "token open again\n");
git(place.cwd, "commit", "-qam", "Change a file");
writeFileSync(join(place.cwd, "private/a"), `token ${SECRET} again\n`);
writeFileSync(join(place.cwd, "src/a.ts"), "token open too\n");

function printed(command) {
  const env = { ...scratchEnv(place.home), FILE: ".env" };
  const { stdout, stderr } = spawnSync("bash", ["-c", command], {
    cwd: place.cwd,
    env,
    encoding: "utf8",
    stdio: ["ignore", "pipe", "pipe"],
  });
  return stdout + stderr;
}

function objectionOf(rules, harness = NO_FILTER) {
  const enforcer = new Enforcer(rules, () => true, harness);
  return (input, tool = "bash") => {
    const call = { id: "1", tool, input: typeof input === "string" ? { command: input } : input };
    return enforcer.objection(call, parseAction(call, rules.place));
  };
}
const [underPreset, underBans] = [objectionOf(await load(place)), objectionOf(new Bans(DENIED, place, place))];

test.each(
  [
    "grep -rn token .",
    "grep -r token app",
    "grep -r token app --exclude-dir=.env",
    "grep -r token app --exclude=x --include='*.ts'",
    "grep -r token . --exclude=private --exclude=.env --exclude='*.pem'",
    "grep -R token docs",
    "grep -d recurse token app",
    `node -e 'child_process.execSync("grep -r token app", { stdio: "inherit" })'`,
    "grep token */*",
    "rg token",
    "rg -uu token app",
    "rg --hidden token conf",
    "rg token -g '!private' -g '!*.pem'",
    "rg -g '*' token app",
    "rg -L token docs",
    "rg token build",
    "find links | xargs cat",
    "find app -type f -exec cat {} +",
    "git ls-files -o | xargs cat",
    'cat "$FILE"',
    `node -e 'for (const f of fs.readdirSync("app")) console.log(fs.readFileSync("app/" + f, "utf8"))'`,
    "git diff",
    "git log -p",
    "git log -p -- . ':!private' ':!*.pem' ':!old' ':!.env'",
    "git log -p src '*.pem'",
    "git show HEAD~1",
    "git grep token",
    "git grep --no-index token -- app",
    "git archive HEAD | tar -xO",
  ].filter(canRun),
)("%s would show a protected file, and is stopped", async (command) => {
  expect(printed(command)).toContain(SECRET);
  for (const objection of [underPreset, underBans])
    expect(await objection(command)).toMatchObject({ verdict: "ask", narrowing: expect.any(String) });
});

test.each(
  [
    "sh test.sh",
    "grep -rn token src",
    "grep -r token . --include='*.ts'",
    "grep -r token . --exclude-dir=private --exclude=.env --exclude='*.pem'",
    "grep -r token docs links app/a.ts",
    "grep token src/*.ts",
    "grep -rl token .",
    "grep -r token . | wc -l",
    "rg token app",
    "rg --hidden token app",
    "rg token conf",
    "rg token -g '!private' -g '!*.pem' -g '!lib'",
    "rg token -g '*.ts'",
    "find . -name '*.ts' | xargs cat",
    `node -e 'console.log(fs.readFileSync("src/a.ts", "utf8"))'`,
    "git diff src",
    "git diff -- . ':!private'",
    "git diff -- '*.ts'",
    "git diff --stat",
    "git show",
    "git log -p -1",
    "git log -p -- src",
    "git log -p -- . ':!private' ':!*.pem' ':!old' ':!lib/.env'",
    "git grep token -- . ':!private' ':!*.pem' ':!lib'",
  ].filter(canRun),
)("%s shows none, and runs", async (command) => {
  expect(printed(command)).toMatch(/^(?!.*(launch-code|fatal|rror)).+$/s);
  for (const objection of [underPreset, underBans]) expect(await objection(command)).toBeUndefined();
});

test.each([
  [{}, "ask"],
  // Some releases of ripgrep miss `/web/b.pem` from there.
  [{ path: "web" }, "ask"],
  [{ path: "app" }, undefined],
  [{ path: "lib" }, "ask"],
  [{ glob: "*.ts" }, undefined],
  [{ path: "app", glob: "*.ts,.env" }, "ask"],
])("the search tool with %j: %s", async (input, verdict) => {
  expect((await underPreset({ pattern: "token", ...input }, "grep"))?.verdict).toBe(verdict);
});

describe("a call that could go anywhere", () => {
  const task = [{ prompt: "Look around" }, "task"] as const;
  const open = { rewritesResults: false, guardsSubagents: false };

  test("runs while no protected file exists", async () => {
    const objection = objectionOf(new Bans(["*.p12"], place, place), open);
    for (const command of ['cat "$FILE"', "grep -R token .", "git log -p"])
      expect(await objection(command)).toBeUndefined();
    expect(await objection(...task)).toBeUndefined();
  });

  test("includes a subagent, unless its calls are checked", async () => {
    expect((await objectionOf(new Bans(DENIED, place, place), open)(...task)).reason).toContain(
      "a subagent could show",
    );
    expect(await underBans(...task)).toBeUndefined();
  });
});

test("no call that is let through prints protected text", async () => {
  const some = (...words) => fc.shuffledSubarray(words, { maxLength: 3 }).map((chosen) => chosen.join(" "));
  const one = fc.constantFrom;
  const line = (...parts) => fc.tuple(...parts).map((words) => words.join(" "));
  const folder = one(
    ".",
    "src",
    "app",
    "lib",
    "docs",
    "links",
    "build",
    "web",
    "conf",
    "certs",
    "app lib",
    "*",
    "src/../app",
  );
  const grepFlags = ["--include='*.ts'", "--include='.e*'", "--exclude=.env", "--exclude='*.pem'", "--exclude=private"];
  const rgFlags = ["--hidden", "-u", "-uu", "-L", "-g '*.ts'", "-g '*'", "-g '!.env'", "-g '!*.pem'", "-g '!private/'"];
  const specs = some("src", "lib", "app", ".", "'*.ts'", "':!private'", "':!*.pem'", "':!.env'", "':!lib'", "':!old'");
  const commands = fc.oneof(
    line(
      one("grep -r", "grep -Rn"),
      some(...grepFlags, "--exclude-dir=private", "--exclude-dir=x"),
      one("token"),
      folder,
    ),
    line(one("rg"), some(...rgFlags), one("token"), folder),
    line(one("find"), folder, one("", "-type f", "-name '*.ts'", "-name 's*'"), one("| xargs cat", "-exec cat {} +")),
    line(
      one("git"),
      one("diff", "diff HEAD~2", "log -p", "log -p -2", "show", "show HEAD~1", "grep token"),
      one("--"),
      specs,
    ),
  );
  const seen = { run: 0, stopped: 0 };
  await fc.assert(
    fc.asyncProperty(commands.filter(canRun), async (command) => {
      const isStopped = (await underBans(command)) !== undefined;
      seen[isStopped ? "stopped" : "run"]++;
      if (!isStopped) expect(printed(command)).not.toContain(SECRET);
    }),
    { seed: 17, numRuns: 60 },
  );
  expect(Math.min(seen.run, seen.stopped)).toBeGreaterThan(10);
});
