import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, it } from "vitest";
import { scratchEnv } from "../../support/scratch-env.ts";
import { load, PRESETS, preset, project, verdict } from "./project.ts";

const BANS = ".contexty/bans.json";

/** A committed project with `vendor` read-only, and then these files written. */
async function after(files, staged = false) {
  const rules = { vendor: "read-only", ".env": "denied" };
  const place = project({ [PRESETS]: { presets: [preset("p", rules)] }, ".gitignore": ".env\nout\n" });
  rmSync(join(place.cwd, ".git"), { recursive: true });
  const env = {
    ...scratchEnv(place.home),
    GIT_AUTHOR_NAME: "a",
    GIT_COMMITTER_NAME: "a",
    EMAIL: "a@example.com",
  };
  const git = (line) => execFileSync("git", line.split(" "), { cwd: place.cwd, env });
  for (const line of ["init -q", "add .", "commit -qm first"]) git(line);
  for (const name of files) {
    mkdirSync(dirname(join(place.cwd, name)), { recursive: true });
    writeFileSync(join(place.cwd, name), "{}");
  }
  if (staged) git("add .");
  return load(place);
}

const FROM_INDEX = ["git restore .", "git checkout -- .", "git checkout .", "cd src && git restore :/"];
const FROM_HEAD = [
  "git restore -SW .",
  "git checkout HEAD -- .",
  "git checkout -f",
  "git -C src reset --hard",
  "git stash -m src",
];
const UNTRACKED = ["git clean -fd", "git clean -f"];
const BOTH = ["git stash -u", "git add -A && git reset --hard"];
const IGNORED = ["git clean -fdX"];
const ALL = ["git clean -fdx"];
const HARMLESS = [
  "git restore src",
  "git restore --staged .",
  "git clean -nd",
  "git clean -fd src",
  "git stash pop",
  "git stash push src",
  "git checkout main",
  "git reset",
];
const LINES = [...FROM_INDEX, ...FROM_HEAD, ...UNTRACKED, ...BOTH, ...IGNORED, ...ALL, ...HARMLESS];

it.each([
  ["work in open folders", ["src/a.ts", "src/new.ts", "out/a.js"], false, []],
  ["an edit in a read-only folder", ["vendor/lib.js"], false, [...FROM_INDEX, ...FROM_HEAD, ...BOTH]],
  ["a staged one", ["vendor/lib.js"], true, [...FROM_HEAD, ...BOTH]],
  ["a new file there", ["vendor/new.js"], false, [...UNTRACKED, ...BOTH, ...ALL]],
  ["bans that are not committed", [BANS], false, [...UNTRACKED, ...BOTH, ...ALL]],
  ["an ignored secret", [".env"], false, [...IGNORED, ...ALL]],
])("with %s, asks only about the commands that would take it", async (_, files, staged, asked) => {
  const permissions = await after(files, staged);
  const verdicts = LINES.map((command) => [command, verdict(permissions, "bash", { command })]);
  expect(verdicts.filter(([, one]) => one !== "pass")).toEqual(asked.map((command) => [command, "ask"]));
});
