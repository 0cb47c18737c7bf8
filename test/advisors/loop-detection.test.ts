import { expect, test } from "vitest";
import { act, edit, patch, read, refused, script, sh, story, times } from "../support/story.ts";

const only = ["loopDetection"];
const failing = (count, extra = "") =>
  sh("npm test", `${extra}FAIL cart.test.ts\n Tests  ${count} failed | 4 passed (9)`, 1);
const poll = (status) => act("bash_output", { bash_id: "job" }, `status: ${status}\nbuilding`);
const clocked = (i) => `[2026-03-0${i + 1}T10:00:0${i}Z] took ${i}.5s\n`;
const numbered = (from, count, spell = (n) => `rule ${n}: keep item ${n} tidy`) =>
  times(count, (i) => spell(from + i)).join("\n");
const stretch = (offset, limit = 40) => act("read", { path: "RULES.md", offset, limit }, numbered(offset, limit));
const whole = act("read", { path: "RULES.md", offset: 1, limit: 200 }, numbered(1, 120));
const grep = (pattern, extra = {}) => act("grep", { pattern, ...extra }, `src/${pattern}.ts:3: ${pattern}()`);
const laps = (count, period) => times(count, () => times(period, (i) => grep(`name${i}`)));
const swap = (oldText, newText) => act("edit", { path: "a.ts", edits: [{ oldText, newText }] });
const ORDER = 'const order = { status: "pending" };';

test.each([
  ["two laps of a cycle", laps(2, 8)],
  ["a call that comes back between new ones", times(4, (i) => [grep("a"), ...times(6, (n) => grep(`b${i}${n}`))])],
  ["a round of checks on a running job", times(4, () => [poll("running"), ...laps(1, 5)])],
  ["paging through a file", times(12, (i) => stretch(1 + 30 * i))],
  ["a close look at a few parts of a file", [whole, ...times(4, (i) => stretch(10 * i + 1))]],
  [
    "a close look at each of many files",
    [...times(8, (i) => read(`${i}.ts`)), ...times(8, (i) => sh(`cat ${i}.ts`, `the text of ${i}.ts`))],
  ],
  ["rereading between edits", [whole, ...times(8, (i) => [edit("src/a.ts"), stretch(i + 1)])]],
  [
    "rereading after a subagent",
    [whole, ...times(8, (i) => [act("task", { prompt: `${i}` }, `${i}`), stretch(i + 1)])],
  ],
  [
    "rereading after a long gap",
    [whole, ...times(6, (i) => [...times(20, (n) => read(`${i}-${n}.ts`)), stretch(i + 1)])],
  ],
  ["rereading a file that grows", times(8, (i) => sh(`tail -n ${i + 20} rows.csv`, numbered(1, i + 1)))],
  [
    "searches in a file that was read",
    [whole, ...times(8, (i) => sh(`grep 'rule ${i + 1}:' RULES.md`, numbered(i + 1, 1)))],
  ],
  ["a service that says pending", times(5, () => sh("curl -s localhost:3000/job | jq .status", '"pending"'))],
  ["a line that echoes a status", times(5, () => sh("grep -q done out.txt || echo running", "running"))],
  ["a log that says building", times(5, () => sh("cat build.log", "building"))],
  ["a second try", times(2, () => failing(3))],
  ["a shrinking failure count", [5, 3, 1].flatMap((count) => [edit("src/a.ts"), failing(count)])],
  ["twelve polls of a running job", times(12, () => poll("running"))],
  ["sleeping until a service is up", times(6, () => sh("sleep 5; curl -s localhost:3000", "starting"))],
  ["green tests after each edit", times(5, () => [edit("src/a.ts"), sh("npm test", "Tests  9 passed (9)")])],
  [
    "green tests after each subagent",
    times(4, (i) => [act("task", { prompt: `part ${i}` }, `did ${i}`), sh("npm test")]),
  ],
  ["pending CI, which exits with 8", times(5, () => sh("gh pr checks", "build\tpending\t0", 8))],
  ["watching a log", [sh("./import.sh > import.log &"), ...times(5, () => sh("tail -n 3 import.log", "step 2 of 9"))]],
  ["watching a process", times(5, () => sh("ps aux | grep import", "me 4711 ./import.sh"))],
  ["paging through a site", times(5, (i) => [act("click", { on: "Next" }), act("snapshot", {}, `page ${i}`)])],
  ["different git searches with no match", times(5, () => [edit("a.ts"), sh("git grep oldName", "(no output)", 1)])],
  [
    "mismatched edits that were each put right",
    times(4, () => [refused(edit("a.ts"), "Could not find the exact text in a.ts"), edit("a.ts")]),
  ],
  ["one call with changing results", times(5, (i) => sh("git log -1", `commit number ${"abcde"[i]}`))],
  ["different searches with no match", times(5, (i) => sh(`grep -r name${i} src`, "(no output)", 1))],
  ["equal calls in one parallel turn", [times(4, () => read("a.ts"))]],
  ["a script's own retries", [script(...times(4, () => failing(3)))]],
  ["a file read again much later", times(3, (i) => [read("a.ts"), ...times(10, (n) => read(`${i}-${n}.ts`))])],
  ["repeats split by a new request", [failing(3), failing(3), "Now try it once more on main", failing(3)]],
])("is silent on %s", async (_, beats) => {
  expect(await (await story({ only })).play("Fix the cart", ...beats)).toEqual({});
});

test.each([
  ["one failure with only clocks changed", times(6, (i) => failing(3, clocked(i))), 3, /failed 3 times/],
  ["one failure across edits", times(5, () => [edit("src/a.ts"), failing(3)]), 6, /edits in between/],
  ["one failure across patches", times(5, () => [patch("src/a.ts"), failing(3)]), 6, /edits in between/],
  ["one failure inside eval", times(4, (i) => script(failing(3, clocked(i)))), 3, /`bash`/],
  ["one failure among parallel calls", Array.from({ length: 4 }, (_, i) => [read(`${i}.ts`), failing(3)]), 3, /`bash`/],
  ["a reworded summary", times(3, (i) => act("eval", { code: "x()", summary: `try ${i}` }, "same")), 3, /same result/],
  [
    "polls after the job ended",
    [...times(12, () => poll("running")), ...times(4, () => poll("completed"))],
    15,
    /poll|bash_output/,
  ],
  ["a cycle of two calls", times(4, () => [read("a.ts"), read("b.ts")]), 5, /`read`/],
  ["a cycle of eight calls", laps(3, 8), 17, /keep coming round/],
  [
    "a cycle in a changing order",
    [..."abcdef", ..."afedcb", ..."abdcef"].map((name) => grep(name)),
    13,
    /keep coming round/,
  ],
  [
    "an edit made and undone",
    times(3, () => [swap("a", "b"), sh("node a.js", "1"), swap("b", "a"), sh("node a.js", "2")]),
    9,
    /keep coming round/,
  ],
  [
    "rereading at shifting offsets",
    [whole, ...times(14, (i) => stretch(1 + ((i * 29) % 80)))],
    6,
    /no line that you had not seen/,
  ],
  ["rereading inside eval", [whole, ...times(6, (i) => script(stretch(i + 1)))], 6, /no line/],
  [
    "rereading through the shell",
    [
      whole,
      sh("sed -n '10,20p' RULES.md", numbered(10, 11)),
      sh("cd /project && head -5 RULES.md", numbered(1, 5)),
      sh(
        "nl -ba RULES.md | sed -n '30,39p'",
        numbered(30, 10, (n) => `    ${n}\t${numbered(n, 1)}`),
      ),
      act(
        "read",
        { path: "RULES.md", limit: 9 },
        `${numbered(1, 9)}\n\n[111 more lines in file. Use offset=10 to continue.]`,
      ),
      sh("tail -n 3 RULES.md", numbered(118, 3).replaceAll("\n", "\r\n")),
    ],
    6,
    /no line/,
  ],
  ["one read, which is also a reread", times(10, () => whole), 3, /same result/],
  ["printing a file that holds pending", times(4, () => sh("cat src/order.ts", ORDER)), 3, /same result/],
  ["searching files that hold pending", times(4, () => sh("git grep status | head", ORDER)), 3, /same result/],
  ["a server's read of such a file", times(4, () => act("fs_read_file", { path: "a.ts" }, ORDER)), 3, /same result/],
  ["repeats split by a bare continue", [failing(3), failing(3), "계속", failing(3)], 4, /failed 3 times/],
  [
    "mismatched edits that are never put right",
    times(4, () => refused(edit("a.ts"), "Could not find the exact text in a.ts")),
    4,
    /Read the file again/,
  ],
  ["a missing log", times(3, () => sh("tail a.log", "tail: a.log: No such file or directory", 1)), 3, /missing path/],
  ["a missing path", times(3, () => refused(read("x.ts"), "ENOENT: no such file")), 3, /List the parent folder/],
  ["a missing command", times(3, () => sh("pnpm i", "bash: pnpm: command not found", 127)), 3, /install it/],
  ["a permission error", times(3, () => sh("touch /etc/x", "Permission denied", 1)), 3, /will not grant access/],
  [
    "a timeout",
    times(3, () => act("bash", { command: "make" }, "Command timed out after 60 seconds")),
    3,
    /smaller part/,
  ],
  ["an HTTP error", times(3, () => refused(act("webfetch", { url: "u" }), "HTTP 403")), 3, /URL and credentials/],
])("speaks once on %s", async (_, beats, at, wording) => {
  const notes = await (await story({ only })).play("Fix the cart", ...beats);
  expect(notes).toEqual({ [at]: expect.stringMatching(wording) });
});

test.each([
  [
    "a cycle of five searches",
    times(6, () => ["round", "total", "tax", "cart", "fee"].map((name) => grep(name))),
    11,
    21,
  ],
  ["one search with a reworded summary", times(20, (i) => grep("round", { summary: `look again ${i}` })), 3, 13],
  ["a failure across sixty edits", times(60, () => [edit("src/a.ts"), failing(3)]), 6, 26],
])("speaks once more, and no more, on %s", async (_, beats, first, second) => {
  expect(await (await story({ only })).play("Fix the rounding in the order total.", ...beats)).toEqual({
    [first]: expect.stringContaining("looks like a loop"),
    [second]: expect.stringContaining("still going on"),
  });
});

test("a new loop after an old one gets its own note", async () => {
  const beats = [...times(4, () => grep("a")), ...times(4, () => failing(3))];
  expect(Object.keys(await (await story({ only })).play("Fix it", ...beats))).toEqual(["3", "7"]);
});

test("does not echo the host's loop guard", async () => {
  const run = await story({ only });
  await run.play("Fix the cart", failing(3), failing(3));
  run.engine.observe({ type: "host-loop-warning" });
  expect(await run.play(failing(3), failing(3))).toEqual({});
});

test.each([
  [0.79, {}],
  [0.8, { 2: expect.stringContaining("keep trying the same thing") }],
])("asks the judge about unlike failures, and at %s says %o", async (looping, expected) => {
  const run = await story({ only, judge: () => ({ answers: { looping } }) });
  const notes = await run.play("Fix it", sh("node a.js", "TypeError: x", 1), sh("node ./a.js", "TypeError: y", 1));
  expect(notes).toEqual(expected);
  expect(run.requests).toHaveLength(1);
});

test("a judge cannot make a loop of polls or of shrinking failures, nor deny a proven one", async () => {
  const eager = await story({ only, judge: () => ({ answers: { looping: 1 } }) });
  expect(await eager.play("Fix it", ...times(4, () => poll("running")), failing(5), failing(3), failing(1))).toEqual(
    {},
  );
  expect(await eager.play("Wait for it", ...times(4, () => script(poll("running"))))).toEqual({});
  const lax = await story({ only, judge: () => ({ answers: { looping: 0 } }) });
  expect(Object.keys(await lax.play("Fix it", ...times(3, () => failing(3))))).toEqual(["3"]);
});
