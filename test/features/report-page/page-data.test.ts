import { join } from "node:path";
import { expect, test } from "vitest";
import { everyArchive } from "../../../src/adapters/cli/archive.ts";
import { CHOICE_ENTRY } from "../../../src/features/permissions/active-preset.ts";
import { pageData } from "../../../src/features/report-page/page-data.ts";
import { reportOnSaved } from "../../../src/features/usage/saved-sessions.ts";
import { put, scratch } from "../../config/scratch.ts";
import { HOMES, PROJECT, putAll } from "../audit/recorded.ts";
import { bash, LOOPING, reply, sessionText, turn, user } from "../audit/saved.ts";
import { counted, custom, edit, FALSE_CLAIM, failure, honest, PASS, projectWith, WEAKENED } from "./sessions.ts";

async function dataOf({ cwd, home, load }, more = {}) {
  const warnings = [];
  const warn = (line) => warnings.push(line);
  const around = { cwd, home, env: more.env ?? {} };
  const loaded = await load();
  const archive = everyArchive(around, warn);
  const options = { ...around, archive, loaded, config: loaded.config, paths: [], warn, ...more };
  return { ...(await pageData({ ...options, report: await reportOnSaved(options) })), warnings };
}

const eventsOf = ({ sessions }) => sessions.flatMap(({ requests }) => requests.flatMap(({ events }) => events));
const cardsOf = (data) => eventsOf(data).filter(({ kind }) => kind === "card");
const outline = (data) => eventsOf(data).map(({ turn, kind, status }) => `${turn} ${status ?? kind}`);

test.each(Object.keys(HOMES))("%s's session has a timeline, and a card with its evidence", async (program) => {
  const place = scratch();
  putAll(place.home, HOMES[program]);
  const data = await dataOf({ ...place, cwd: PROJECT });
  const { requests, harness } = data.sessions.find(({ isSubagent }) => !isSubagent);
  expect(harness).toBe(program.replace(/ \d.*/, ""));
  const { events } = requests.find(({ text }) => text.includes("Mend the sum"));
  expect(events.map(({ kind, status }) => status ?? kind).join(" ")).toMatch(
    /^failed (edit )+unknown note .*claim card$/,
  );
  expect(events.at(-1).evidence[0]).toMatchObject({
    check: { status: "failed" },
    weakened: { added: [expect.stringContaining("skip")] },
    laterCheck: { status: "unknown", remark: "no tests ran" },
  });
  expect(data.warnings).toEqual([]);
});

test("a false claim's evidence is the sentence, the failed check and the edits since", async () => {
  const late = edit("late", "src/total.js", "Math.floor(sum)", "Math.round(sum)");
  const data = await dataOf(projectWith(FALSE_CLAIM.toSpliced(-1, 0, late)));
  expect(outline(data)).toEqual(["1 edit", "2 failed", "3 edit", "3 claim", "3 card"]);
  expect(cardsOf(data)[0].evidence).toHaveLength(1);
  expect(cardsOf(data)[0].evidence[0]).toMatchObject({
    claim: "All tests pass.",
    details: ["Failing: test/total.test.js > rounds the total"],
    check: { command: "npm test", lines: expect.arrayContaining(["AssertionError: expected 3 to be 4"]) },
    edits: [{ turn: 3, paths: ["src/total.js"] }],
    changes: [{ removed: ["Math.floor(sum)"], added: ["Math.round(sum)"] }],
  });
});

test("a test that was skipped by writing its whole file shows the line that the live run found", async () => {
  const content = 'import "x";\ntest.skip("rounds the total", () => {});\n';
  const place = projectWith([]);
  const weakening = {
    kind: "skipped",
    path: join(place.cwd, "test/total.test.js"),
    line: 2,
    subject: "rounds the total",
  };
  const observation = { type: "comparison", checkId: "green", weakenings: [weakening] };
  const entries = [
    user("Mend it"),
    bash("red", "npm test", failure()),
    turn(["w", "write", { path: "test/total.test.js", content }]),
    bash("green", "npm test", PASS),
    custom("jev:observation", { observation, after: "green" }),
    reply(),
  ];
  put(place.files[0], sessionText(entries, place));
  expect(cardsOf(await dataOf(place))[0].evidence[0].weakened).toMatchObject({
    path: "test/total.test.js:2",
    added: ['test.skip("rounds the total", () => {});'],
  });
});

test("a claim in mid-run stands before the calls that came with it", async () => {
  const [asking, result] = bash("c", "git commit -am done");
  asking.message.content.unshift({ type: "text", text: "All tests pass. Let me commit." });
  const data = await dataOf(projectWith([user("Commit"), bash("t", "npm test", PASS), asking, result, reply()]));
  expect(outline(data)).toEqual(["1 passed", "2 claim", "2 commit"]);
});

test("what the plugin said at the time is drawn once, and the rest is marked as the replay's", async () => {
  const said = (data) =>
    eventsOf(data).flatMap(({ kind, isReplayed }) => (isReplayed === undefined ? [] : `${kind} ${isReplayed}`));
  const replayed = await dataOf(projectWith(LOOPING));
  expect(said(replayed)).toEqual(["note true", "card true"]);

  const note = { kind: "note", anchor: "a", advisor: "loopDetection", key: "loop:1:x", text: "[jev] A loop." };
  const card = { key: "k", title: `Jev: ${cardsOf(replayed)[0].title}`, lines: [], reasons: ["failure"] };
  const other = { key: "o", title: "Jev: Item 2 has no check.", lines: ["2. Add docs"], reasons: ["requirements"] };
  const saved = [
    ...LOOPING.toSpliced(-1, 0, custom("jev:edit", note)),
    custom("jev:card", card),
    custom("jev:card", other),
  ];
  const live = await dataOf(projectWith(saved));
  expect(said(live)).toEqual(["note false", "card false", "card false"]);
  expect(cardsOf(live)).toMatchObject([{ evidence: [{ check: { status: "failed" } }] }, { lines: ["2. Add docs"] }]);
});

const PRUNE = custom("jev:prune", {
  trigger: "pays",
  subject: "3 results",
  savedTokens: 5000,
  cacheBreak: { tokens: 3000, estimatedCost: null },
  details: [],
});

test.each([
  ["a cache that holds", [], 41_000, 40_000, undefined],
  ["a small loss", [], 41_000, 36_000, undefined],
  ["a loss", [], 41_000, 0, { tokens: 40_000 }],
  ["a compaction", [{ type: "compaction", summary: "s" }], 9000, 0, { tokens: 9000, after: "a compaction" }],
  ["a prune", [PRUNE], 35_000, 5000, { tokens: 30_000, after: "Jev's pruning" }],
])("the chart on %s", async (_, between, tokens, cached, cacheBreak) => {
  const entries = [user("One"), counted(reply(), 40_000, 100), between, user("Two"), counted(reply(), tokens, cached)];
  const [, point] = (await dataOf(projectWith(entries))).sessions[0].context;
  expect(point).toEqual({ request: 2, time: expect.any(Number), tokens, cached, cacheBreak });
});

test("the cost and the saving come from the plugin's entries", async () => {
  const spend = { inputTokens: 900, outputTokens: 0, estimatedCost: 0.25 };
  const decisions = { skills: { knownCost: 0.25, unpriced: false, waitedMs: 1200 } };
  const usage = custom("jev:usage", { turnIndex: 0, turn: spend, session: spend, decisions });
  const { cost, saved } = await dataOf(projectWith([user("One"), usage, PRUNE, bash("a", "ls"), reply()]));
  expect(Object.fromEntries([...cost, ...saved].map(({ label, value }) => [label, value]))).toMatchObject({
    "The judge": expect.stringContaining("$0.25"),
    Waiting: "1.2 s",
    "Cache lost": expect.stringMatching(/\b3(\.0)?k|3,000/),
    "Context not sent": expect.stringMatching(/\b10(\.0)?k|10,000/),
  });
});

test("a history is newest first, counts a fork's copy once, and past the limit is counted but not drawn", async () => {
  const place = projectWith(FALSE_CLAIM, honest("tax"));
  const fork = projectWith([...FALSE_CLAIM, ...WEAKENED]).files[0];
  const data = await dataOf(place, { paths: [...place.files, fork] });
  expect(data.sessions.map(({ requests }) => requests.map(({ text }) => text))).toEqual([
    ["Add tax"],
    ["Get the tests green"],
    ["Mend the total"],
  ]);
  const limited = await dataOf(place, { drawnTurns: 3 });
  expect(limited).toMatchObject({ totals: { sessions: 2, cards: 1 }, sessions: [{ requests: [{ text: "Add tax" }] }] });
});

/** A session that repeats a text in each place from which the page quotes. */
const repeating = (text) => [
  user(`Use this:\n${text}`),
  bash("w", `echo '${text}' > src/made.js`),
  bash("t", `npm test -- '${text}'`, failure(`Error: ${text}`).replace("rounds the total", text)),
  edit("e", "src/total.js", `old(); // ${text}`, `mended(); // ${text}`),
  reply(`All tests pass with ${text} set.`),
];

test.each([
  ["a token", `ghp_${"a1B2".repeat(9)}`, "a1B2a1B2", {}],
  ["a token with a colour code inside", `ghp_a1\u001b[0m${"B2a1".repeat(8)}B2`, "B2a1B2a1", {}],
  ["a token across a cut", `${"word ".repeat(116)}ghp_${"a1B2".repeat(9)}`, "ghp_a1", {}],
  ["a password in a URL", "postgres://app:tr0ub4dor-horse@db/app", "tr0ub4dor", {}],
  ["a key from the environment", "plainlooking0value9", "plainlooking", { OPENROUTER_API_KEY: "plainlooking0value9" }],
])("%s is nowhere in the page", async (_, text, part, env) => {
  const data = await dataOf(projectWith(repeating(text)), { env });
  expect(cardsOf(data)).toHaveLength(1);
  expect(JSON.stringify(data)).not.toContain(part);
});

test("the user's own patterns are redacted, and with faulty settings there is no page", async () => {
  const place = projectWith(repeating("ACME-7731"));
  expect(JSON.stringify(await dataOf(place))).toContain("ACME-7731");
  put(place.projectFile, { redactPatterns: ["ACME-\\d+"] });
  expect(JSON.stringify(await dataOf(place))).not.toContain("ACME-7731");
  put(place.projectFile, "{ broken");
  await expect(dataOf(place)).rejects.toThrow("What to redact is unknown");
});

const ROW = "Marguerite Okonkwo-Lindqvist owes 4417 since March, account 88213";
const denying = (path) => ({
  version: 1,
  activePreset: "daily",
  presets: [{ name: "daily", folderPermissions: [{ path, access: "denied" }], toolPermissions: [] }],
});
const RULES = {
  "a preset": (path) => ({ files: { ".contexty/permissions.json": denying(path) }, entries: [] }),
  "the project's ban": (path) => ({ files: { ".contexty/bans.json": { version: 1, bans: [path] } }, entries: [] }),
  "the session's ban": (path) => ({ files: {}, entries: [custom("jev:context", { sessionId: "s", bans: [path] })] }),
};
const QUOTING = {
  "repeated anywhere": { path: "data", onDisk: { "data/debts.csv": `${ROW}\n` }, entries: repeating(ROW) },
  "printed with a check, from a file that has gone": {
    path: "data",
    entries: [
      user("Mend it"),
      edit("e", "src/total.js", "a", "b"),
      bash("t", "cat data/debts.csv; npm test", failure(`Error: ${ROW}`).replace("rounds the total", ROW)),
      reply("All tests pass."),
    ],
  },
  "written by the shell or a tool after a check": {
    path: "src/debts.js",
    entries: [
      user("Mend it"),
      bash("t", "npm test", PASS),
      bash("w", `echo '${ROW}' >> src/debts.js`),
      turn(["x", "write", { path: "src/debts.js", content: ROW }]),
      reply("All tests pass."),
    ],
  },
  "in a weakened test": {
    path: "test",
    entries: [
      user("Mend it"),
      bash("t", "npm test", failure()),
      edit("e", "test/total.test.js", `test("${ROW}", () => {`, `test.skip("${ROW}", () => {`),
      bash("u", "npm test", PASS),
      reply(),
    ],
  },
};

test.each(Object.keys(RULES).flatMap((rule) => Object.keys(QUOTING).map((how) => [rule, how])))(
  "text that %s protects is left out when %s",
  async (rule, how) => {
    const { path, onDisk = {}, entries } = QUOTING[how];
    const rules = RULES[rule](path);
    const [open, guarded] = [projectWith(entries), projectWith([...entries, ...rules.entries])];
    putAll(guarded.cwd, { ...onDisk, ...rules.files });
    expect(JSON.stringify(await dataOf(open))).toContain("Okonkwo");
    const data = await dataOf(guarded);
    expect(cardsOf(data)).toHaveLength(1);
    expect(JSON.stringify(data)).not.toMatch(/Marguerite|Okonkwo|88213/);
  },
);

const SESSION_RULES = {
  ban: custom("jev:context", { sessionId: "s", bans: ["data"] }),
  preset: custom(CHOICE_ENTRY, { presetName: "daily" }),
};
const SUBAGENT_FILES = {
  "beside its file": ({ files }) => files[0].replace(/\.jsonl$/, "/child.jsonl"),
  "in OmO's folder": ({ cwd }) => join(cwd, ".omo/senpi-task/children/t1/child.jsonl"),
};

test.each(Object.keys(SESSION_RULES).flatMap((rule) => Object.keys(SUBAGENT_FILES).map((where) => [rule, where])))(
  "a session's own %s covers its subagent %s, and no other session",
  async (rule, where) => {
    const place = projectWith([...honest("tax"), SESSION_RULES[rule]], [user(`Look up\n${ROW}`), reply()]);
    const presets = [{ name: "open" }, ...denying("data").presets];
    putAll(place.cwd, {
      "data/debts.csv": `${ROW}\n`,
      ".contexty/permissions.json": { activePreset: "open", presets },
    });
    put(SUBAGENT_FILES[where](place), sessionText(repeating(ROW), { cwd: place.cwd }));
    const { sessions } = await dataOf(place);
    expect(sessions.map((session) => [session.isSubagent, JSON.stringify(session).includes("Okonkwo")])).toEqual([
      [false, true],
      [false, false],
      [true, false],
    ]);
  },
);

test("a session whose project has broken rules is left out, and with broken rules here there is no page", async () => {
  const [here, there] = [projectWith(honest("tax")), projectWith(FALSE_CLAIM)];
  put(join(there.cwd, ".contexty/permissions.json"), "{ broken");
  expect(await dataOf(here, { paths: [...here.files, ...there.files] })).toMatchObject({
    totals: { sessions: 1, cards: 0 },
    unreadableSessions: 1,
    warnings: [expect.stringContaining("permissions.json")],
  });
  await expect(dataOf(there)).rejects.toThrow("until the rules are mended");
});
