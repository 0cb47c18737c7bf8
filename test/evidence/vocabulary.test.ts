import { expect, test } from "vitest";
import { CLAUDE_VOCABULARY } from "../../src/adapters/hooks/claude/vocabulary.ts";
import { CODEX_VOCABULARY } from "../../src/adapters/hooks/codex/vocabulary.ts";
import { OPENCODE_VOCABULARY as OPENCODE } from "../../src/adapters/opencode/vocabulary.ts";
import { PI_VOCABULARY } from "../../src/adapters/pi/vocabulary.ts";
import { parseAction } from "../../src/evidence/action.ts";
import { withEnding } from "../../src/evidence/fields.ts";
import { Evidence } from "../../src/evidence/record.ts";
import { buildRequest } from "../../src/evidence/request.ts";
import { findTool, NO_HARNESS } from "../../src/evidence/vocabulary.ts";
import { load, PRESETS, preset, project, verdict } from "../features/permissions/project.ts";

const place = project({
  [PRESETS]: { version: 1, presets: [preset("guarded", { private: "denied", vendor: "read-only" }, ["web"])] },
});
const VOCABULARIES = { pi: PI_VOCABULARY, claude: CLAUDE_VOCABULARY, codex: CODEX_VOCABULARY, opencode: OPENCODE };
const PATCH = "*** Begin Patch\n*** Update File: vendor/lib.js\n-lib\n+mine\n*** End Patch";

const run = (command) => ({
  pi: ["bash", { command }],
  claude: ["Bash", { command }],
  codex: ["Bash", { command }],
  opencode: ["shell", { command }],
});
const read = (path, range = {}) => ({
  pi: ["read", { path, ...range }],
  claude: ["Read", { file_path: path, ...range }],
  opencode: ["read", { filePath: path, ...range }],
});
const edit = (path, before, after) => ({
  pi: ["edit", { path, edits: [{ oldText: before, newText: after }] }],
  claude: ["Edit", { file_path: path, old_string: before, new_string: after }],
  opencode: ["edit", { filePath: path, oldString: before, newString: after }],
});
const write = (path) => ({
  pi: ["write", { path, content: "x" }],
  claude: ["Write", { file_path: path, content: "x" }],
  opencode: ["write", { path, content: "x" }],
});

test.each([
  ["a command", run("cat private/a"), { kind: "shell", source: "cat private/a" }, "deny"],
  ["a doubtful command", run('rm "$FILE"'), { changesFiles: true }, "ask"],
  [
    "a command in another folder",
    { pi: ["bash", { command: "rm a", cwd: "vendor" }], opencode: ["shell", { command: "rm a", workdir: "vendor" }] },
    { writes: [`${place.cwd}/vendor/a`] },
    "deny",
  ],
  ["a read of lines", read("src/a.ts", { offset: 3, limit: 2 }), { lines: { from: 3, to: 4 } }, "pass"],
  ["a read through a link", read("docs/x/a"), { kind: "read" }, "deny"],
  ["an edit", edit("vendor/lib.js", "a", "b"), { replacements: [{ before: "a", after: "b" }] }, "deny"],
  ["a write", write("src/b.ts"), { content: "x" }, "pass"],
  [
    "a patch",
    {
      pi: ["apply_patch", { input: PATCH }],
      codex: ["apply_patch", { command: PATCH }],
      opencode: ["patch", { patchText: PATCH }],
    },
    { patch: { updates: [`${place.cwd}/vendor/lib.js`] } },
    "deny",
  ],
  [
    "a search",
    { pi: ["grep", { pattern: "x", path: "private" }], claude: ["Grep", { pattern: "x", path: "private" }] },
    { subject: "x" },
    "deny",
  ],
  ["a fetch", { pi: ["webfetch", {}], claude: ["WebFetch", {}] }, { kind: "web" }, "deny"],
  [
    "a subagent",
    { pi: ["task", { run_in_background: true }], claude: ["Agent", { run_in_background: true }] },
    { isFromSubagent: true, inBackground: true },
    "pass",
  ],
])("%s is the same action, with the same verdict, in every harness", async (_, calls, facts, expected) => {
  const actions = [];
  for (const [harness, [tool, input]] of Object.entries(calls)) {
    const there = { ...place, vocabulary: VOCABULARIES[harness] };
    actions.push(parseAction({ id: "1", tool, input }, there));
    expect(verdict(await load(there), tool, input), harness).toBe(expected);
  }
  expect(actions[0]).toMatchObject(facts);
  for (const action of actions) expect(action).toEqual(actions[0]);
});

test.each(["pi", "claude", "opencode"])(
  "under %s, a check goes stale with an edit, and holds again once that is undone",
  (harness) => {
    const evidence = new Evidence({
      place: { ...place, vocabulary: VOCABULARIES[harness] },
      checkPatterns: [],
      countsBehavior: false,
    });
    const after = (calls, text = "ok") => {
      const [tool, input] = calls[harness];
      const call = { id: `${evidence.turn}`, tool, input };
      evidence.apply({ type: "turn", calls: [{ call, outcome: { status: "ok", exitCode: 0, text } }] });
      const { fresh, stale } = evidence.work.proof();
      return { fresh: fresh.map(({ command }) => command), stale: stale.map(({ command }) => command) };
    };
    evidence.apply({ type: "prompt", request: buildRequest("Fix the total") });
    after(edit("src/a.ts", "a", "b"));
    expect(after(run("npm test"), "Tests: 3 passed, 3 total")).toEqual({ fresh: ["npm test"], stale: [] });
    expect(after(edit("src/a.ts", "b", "c"))).toEqual({ fresh: [], stale: ["npm test"] });
    expect(after(edit("src/a.ts", "c", "b"))).toEqual({ fresh: ["npm test"], stale: [] });
  },
);

test.each(["jev_recall", "jev_code_search", "compress", "acpm", "aasm"])("our %s is known to any harness", (tool) =>
  expect(findTool(NO_HARNESS, tool)).toBeDefined(),
);

test("an ending is added to the named fields alone, in a list too", () => {
  const input = { prompt: "a", name: "b", tasks: [{ prompt: "c" }, { name: "d" }, null] };
  expect(withEnding(input, ["prompt", "message", "tasks.prompt"], "!")).toEqual({
    prompt: "a!",
    name: "b",
    tasks: [{ prompt: "c!" }, { name: "d" }, null],
  });
});
