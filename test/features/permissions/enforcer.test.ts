import { spawnSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, inject, it } from "vitest";
import { parseAction } from "../../../src/evidence/action.ts";
import { Bans } from "../../../src/features/permissions/bans.ts";
import { Enforcer } from "../../../src/features/permissions/enforcer.ts";
import { lettersOf, StringSearch } from "../../../src/features/permissions/text/letters.ts";
import { MAX_TEXT_BYTES } from "../../../src/features/permissions/text/protected-text.ts";
import { commitAll, git } from "../../support/git-project.ts";
import { scratchEnv } from "../../support/scratch-env.ts";
import { load, PRESETS, preset, project } from "./project.ts";

const DENIED = ["data", "**/.env"];
const SHARED = 'import { readFile } from "node:fs/promises";\n}\nreturn undefined;\n';
const HIDDEN = /zebra|quokka|walrus|pangolin|hunter2|9182|홍길동|narwhal/i;

/** `data/a` has a staged and an unstaged change, `data/gone` is deleted, and `.env` was never committed. */
function repository() {
  const place = project({
    [PRESETS]: { presets: [preset("p", Object.fromEntries(DENIED.map((path) => [path, "denied"])))] },
    ".gitignore": ".env\n",
    "data/a": "token zebra-first-7731\nPIN=9182\n",
    "data/gone": "token quokka was here before it was deleted\n",
    "data/고객.csv": "이름,token\n홍길동,token 서울시 중구\n",
    "data/code.ts": `${SHARED}const token = narwhalFormula(rate);\n`,
    "data/run.log": "FAIL adds two numbers in the usual way\n",
    "src/a.ts": `${SHARED}// TODO token open\nprocess.env.DATABASE_PASSWORD_OF_THE_APP;\n`,
    "show.sh": "cat data/code.ts >&2; exit 1\n",
    "start.sh": '. ./.env; echo "Running in $NODE_ENV"; echo "Signed in with $DATABASE_PASSWORD_OF_THE_APP."\n',
    ".env": "NODE_ENV=development\nDATABASE_PASSWORD_OF_THE_APP=hunter2\n",
  });
  const write = (name, text) => writeFileSync(join(place.cwd, name), text);
  rmSync(join(place.cwd, ".git"), { recursive: true });
  commitAll(place.cwd);
  git(place.cwd, "rm", "-q", "data/gone");
  git(place.cwd, "commit", "-qm", "Drop a file");
  write("data/a", "token walrus-second-5520\nPIN=9182\n");
  git(place.cwd, "add", "data/a");
  write("data/a", "token pangolin-third-3308\nPIN=9182\n");
  write("docs/guide.md", "guide\ntoken open in the guide\n");
  return place;
}

const rulesIn = { preset: load, ban: async (place) => new Bans(DENIED, place, place) };

describe.each(Object.keys(rulesIn))("under a %s", async (kind) => {
  async function session(place = repository()) {
    const enforcer = new Enforcer(await rulesIn[kind](place), () => true);
    const parsed = (tool, input) => {
      const call = { id: "1", tool, input };
      return { call, action: parseAction(call, place) };
    };
    const objection = (command) => {
      const { call, action } = parsed("bash", { command });
      return enforcer.objection(call, action);
    };
    const shown = async (tool, input, text) =>
      (await enforcer.filter([{ ...parsed(tool, input), text }]))[0]?.text ?? text;
    async function run(command) {
      expect(await objection(command)).toBeUndefined();
      const env = { ...scratchEnv(place.home), FILE: "data/a" };
      const { stdout, stderr } = spawnSync("bash", ["-c", command], { cwd: place.cwd, env, encoding: "utf8" });
      return { printed: stdout + stderr, shown: await shown("bash", { command }, stdout + stderr) };
    }
    return { place, objection, shown, run };
  }
  // Bans share the enforcer with presets, so `npm test` gives them a sample of the cases that start Git many times.
  const isSampled = kind === "ban" && !inject("isSoak");
  const costly = (rows) => rows.filter((_, at) => !isSampled || at % 5 === 0);
  const shared = repository();
  const { objection, shown, run } = await session(shared);

  it.each(
    costly([
      ["git log -p | grep -i token", "token open"],
      ["git diff | tail -n 12", "token open in the guide"],
      ["git diff --cached", "diff --git"],
      ["git diff --word-diff", "token open in the guide"],
      ["git diff --color-words", "token open in the guide"],
      ["git grep token main", "token open"],
      ["git grep -h -n quokka HEAD~1; echo token open", "token open"],
      ["git grep --heading -n -e token -e PIN", "token open"],
      ["git show", "Drop a file"],
      ["git show main~1", "token open"],
      ["git diff HEAD~1..HEAD", "deleted file"],
      ["git cat-file -p $(git rev-list --objects --all | grep data/gone | cut -c1-40)", ""],
      ["git archive HEAD | tar -xO", "return undefined;"],
      ["grep -rn --color=always -e token -e PASSWORD .", "_OF_THE_APP;"],
      ["grep -rh -C3 token .", "import { readFile }"],
      ["grep -r token . | grep -o 'pang[a-z]*'", ""],
      ["grep -rno '[0-9]\\{4\\}$' . --exclude-dir .git", ""],
      ["grep -r PASSWORD . | cut -d= -f2", "process.env"],
      ["grep -rn token . | cut -c1-25", "./src/a.ts:4:// TODO"],
      ["grep -rn token . | sed 's/^/web-1  | /'", "token open"],
      ["find . -name '*.ts' | xargs cat", SHARED],
      ["find . -name a -exec grep token {} \\;", ""],
      ['cat "$FILE"', ""],
      ["sh show.sh", SHARED],
      ["sh start.sh", "Running in development"],
      ["git rev-list HEAD | xargs git show", "Drop a file"],
    ]),
  )("%s runs, and shows all but the protected text", async (command, kept) => {
    // A session of its own, so that no earlier command has had the history read.
    const result = await (await session(shared)).run(command);
    expect(result.printed).toMatch(HIDDEN);
    expect(result.shown).not.toMatch(HIDDEN);
    expect(result.shown).toContain(kept);
  });

  it.each(
    costly([
      "grep -rn TODO . | cut -c1-200",
      'for f in src/*.ts; do head "$f"; done',
      'cd "$(git rev-parse --show-toplevel)" && cat src/a.ts',
      "git log --stat; git status; ls -a . src",
      "git diff -- docs | base64",
      "git log -p -- docs; echo development",
      "echo 'FAIL adds two numbers in the usual way'; echo Running in development",
    ]),
  )("%s shows all that it printed", async (command) => {
    const result = await run(command);
    expect(result.printed).not.toBe("");
    expect(result.shown).toBe(result.printed);
  });

  it.each([
    "rg -n TODO | cut -c1-200",
    'cd "$(git rev-parse --show-toplevel)" && sed -i s/a/b/ src/a.ts',
    "python - <<'E'\np = 'src/a.ts'\ns = open(p).read().replace('.env', 'data/a')\nopen(p, 'w').write(s)\nE",
    "git diff --stat > /tmp/stat; git diff -- . ':!data' > /tmp/patch",
    "grep -r token . | wc -l > /tmp/count",
  ])("lets %j run", async (command) => expect(await objection(command)).toBeUndefined());

  it.each([
    "perl -ne print data/a",
    "for F in data/*; do cat $F; done",
    "openssl base64 -in data/a",
    "grep -r token . | rev",
    "grep -r token . | tr a-z n-za-m",
    "grep -r token . | awk '{print $2, $1}'",
    'echo "$(grep -r token .)" | base64',
    "{ grep -r token .; } > /tmp/found",
    "find . -type f | xargs base64",
    'base64 "$FILE"',
    "git log -p | xxd",
    "git diff > /tmp/patch",
    "git show > /tmp/patch",
    "git archive -o /tmp/all.zip HEAD",
    "git archive HEAD | tar -x -C /tmp",
  ])("objects to %s", async (command) => expect(DENIED).toContain((await objection(command))?.rule));

  it("objects to a line past the parser's limit", async () =>
    expect(await objection(`${"true; ".repeat(1001)}cat data/a`)).toMatchObject({ verdict: "ask" }));

  it.each([
    ["task", "Done.\nThe password is `hunter2`, I think.\nAll else is fine.", "Done.\nAll else is fine."],
    ["task_output", "status: completed\nIt once said zebra-first-7731.", "status: completed\n"],
    ["bash_output", "status: running\nPIN=9182\n", "status: running\n"],
    ["mcp__files__search", JSON.stringify({ out: "one\n\x1b[31mPIN\x1b[m=9182\ntwo" }), '{"out":"one\\ntwo"}'],
    [
      "grep",
      "# data/\n## a#0A\n*2|PIN=9182\n## b#F6\n*1|return undefined;",
      "# data/\n## a#0A\n## b#F6\n*1|return undefined;",
    ],
  ])("filters the result of %s", async (tool, text, left) => expect(await shown(tool, {}, text)).toBe(left));

  it("leaves a common short word after a colon", async () =>
    expect(await shown("mcp__tests__run", {}, "the first: rate")).toBe("the first: rate"));

  it("filters a host's log as it is read", async () =>
    expect(await shown("read", { path: "/tmp/pi-bash-0a1b.log" }, "one\n-token zebra-f\n")).toBe("one\n"));

  it("follows files that come, change and go, and later commits", async () => {
    const { place, run } = await session();
    const secret = (word) => writeFileSync(join(place.cwd, "src/.env"), `${word} in a new file\n`);
    await run("git log -p");
    secret("zebra");
    git(place.cwd, "add", "-f", "src/.env");
    git(place.cwd, "commit", "-qm", "Add it");
    secret("walrus");
    writeFileSync(join(place.cwd, "tidy.sh"), "rm src/.env");
    expect(await run("grep -rh 'new file' src; sh tidy.sh")).toEqual({ printed: "walrus in a new file\n", shown: "" });
    expect(await run("git log -p | grep 'a new file'")).toEqual({ printed: "+zebra in a new file\n", shown: "" });
  });

  it("leaves out a hit in a protected file, though a sample has the same line", async () => {
    const { place, run } = await session();
    writeFileSync(join(place.cwd, "sample.txt"), "NODE_ENV=development\n");
    expect((await run("grep -r NODE_ENV= .")).shown).toBe("./sample.txt:NODE_ENV=development\n");
  });

  if (!isSampled)
    it("lets a patch be saved, and shows it whole, while it holds no protected file", async () => {
      const { place, objection, run } = await session();
      const runs = async (...commands) => (await Promise.all(commands.map(objection))).map((one) => one === undefined);
      git(place.cwd, "commit", "-qam", "Change the data");
      writeFileSync(join(place.cwd, "src/a.ts"), "// TODO\n");
      const { printed, shown } = await run("git diff | cat");
      expect(printed).toContain("-import { readFile }");
      expect(shown).toBe(printed);
      expect(await runs("git diff > /tmp/p", "git add -A && git diff --cached | tee /tmp/p")).toEqual([true, true]);
      const unsafe = ["git diff HEAD~1", "git show", "echo >> data/a; git diff", "git reset HEAD~1; git diff"];
      expect(await runs(...unsafe.map((command) => `${command} > /tmp/p`))).not.toContain(true);

      git(place.cwd, "commit", "-qam", "third");
      expect((await run("git show")).shown).toContain("third");
      expect(await runs("git show > /tmp/p", "git log -p -n 1 > /tmp/p", "git log -p -2 > /tmp/p")).toEqual([
        true,
        true,
        false,
      ]);
      writeFileSync(join(place.cwd, "data/new"), "new\n");
      expect(await runs("git diff > /tmp/p", "git add -A && git diff --cached > /tmp/p")).toEqual([true, false]);
    });

  if (!isSampled)
    it("runs and filters calls that reach a file past the limit", async () => {
      const { place, run, shown, objection } = await session();
      const dump = join(place.cwd, "data/dump.sql");
      writeFileSync(dump, `${`${"-".repeat(1023)}\n`.repeat(MAX_TEXT_BYTES / 1024)}TODO feed the narwhal at noon\n`);
      const hit = "// TODO token open\n";
      expect((await run("grep -rn TODO data/.. --exclude-dir .git")).shown).toBe(`data/../src/a.ts:4:${hit}`);
      expect((await run("grep -rh TODO . --exclude-dir .git; echo Looked everywhere")).shown).toBe(
        `${hit}Looked everywhere\n`,
      );
      expect(await shown("task", {}, "Done.\nIt says: feed the narwhal at noon\n")).toBe("Done.\n");

      git(place.cwd, "add", "data");
      git(place.cwd, "commit", "-qm", "Add a dump");
      // What has gone cannot be read through, so only the lines of allowed files stay.
      writeFileSync(join(place.cwd, "tidy.sh"), "rm data/dump.sql");
      expect((await run("grep -rh TODO . --exclude-dir .git; sh tidy.sh; echo Looked everywhere")).shown).toBe(hit);
      git(place.cwd, "commit", "-qam", "Drop it");
      expect(await run("git show | grep noon")).toEqual({ printed: "-TODO feed the narwhal at noon\n", shown: "" });
      expect(await objection("git show > /tmp/p")).toMatchObject({ verdict: "ask" });
    });
});

it("finds exactly the strings that a text holds", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "b", "\n", "가", "-"), maxLength: 40 }).map(lettersOf);
  const property = fc.property(fc.uniqueArray(text.map((one) => `a${one.slice(0, 5)}`)), text, (sought, within) => {
    expect(new StringSearch(sought).takeFrom(within).sort()).toEqual(
      sought.filter((one) => within.includes(one)).sort(),
    );
  });
  fc.assert(property, { seed: 1 });
});
