import { utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { everyArchive } from "../../../src/adapters/cli/archive.ts";
import { defaultConfig } from "../../../src/config/schema.ts";
import { auditAll } from "../../../src/features/audit/all-sessions.ts";
import { latestSession } from "../../../src/features/audit/latest.ts";
import { reportOnSaved } from "../../../src/features/usage/saved-sessions.ts";
import { journalPath } from "../../../src/runtime/journal.ts";
import { put, scratch } from "../../config/scratch.ts";
import { CLAUDE, CODEX, HOMES, jsonLines, linesOf, OPENCODE, PROJECT, putAll, recording } from "./recorded.ts";

function homeWith(files, cwd = PROJECT) {
  const { home } = scratch();
  putAll(home, files);
  const warnings = [];
  const around = { cwd, home, env: {} };
  const warn = (line) => warnings.push(line);
  const archive = everyArchive(around, warn);
  const options = { ...around, archive, warn, paths: [], projectTrusted: true, config: defaultConfig(), progress() {} };
  return { ...options, warnings };
}

/** A session's items in a word or two each. */
async function outline(content, name = "session.txt") {
  const { archive, home } = homeWith({ "session.txt": content });
  const words = [];
  for await (const item of (await archive.open(join(home, name))).history()) {
    if (item.kind === "prompt" && item.request) words.push(`> ${item.request.text}`);
    if (item.kind === "reply" && item.calls.length === 0) words.push(item.interrupted ? "stopped" : item.text);
    if (item.kind === "result") words.push(`${item.call.tool} ${item.outcome.status}`);
    if (item.kind === "notice") words.push(`job ${item.event.outcome.status}`);
    if (item.kind === "compaction") words.push("compaction");
  }
  return words.join(", ");
}

const FINDING = {
  request: "Mend the sum",
  reasons: ["weakened", "claim"],
  title: expect.stringContaining('"adds" is now skipped'),
};

test.each([
  ["Claude Code 2.1", 1, 1800],
  ["Claude Code 1.0", 0, 1500],
  ["Codex 0.177", 1, 901_950],
  ["Codex 0.177 with no scripts", 0, 901_800],
  ["Codex 0.101", 0, 901_800],
  ["Codex 0.28", 0, 0],
  ["OpenCode 2.2", 1, 1200],
  ["OpenCode 1.19", 1, 1200],
  ["OpenCode 1.1", 1, 1200],
  ["Hermes 0.19", 1, 1200],
])("%s's sessions are found, audited and added up with no set-up", async (program, subagentSessions, promptTokens) => {
  const options = homeWith(HOMES[program]);
  const { findings } = await auditAll(options);
  expect(findings).toMatchObject([{ ...FINDING, harness: program.replace(/ \d.*/, "") }]);
  expect((await latestSession(options.archive, options)).path).toBe(findings[0].session);
  const totals = { sessions: 1 + subagentSessions, subagentSessions, agent: { promptTokens } };
  expect(await reportOnSaved(options)).toMatchObject(totals);
  expect(options.warnings).toEqual([]);
  expect(await options.archive.find({ ...options, cwd: "/home/user-shop" })).toEqual([]);
});

const CLAUDE_RUN =
  "> Mend the sum, Bash failed, Read ok, Edit failed, Write refused, Edit ok, Bash ok, All tests pass.";
const HERMES_RUN =
  "> Mend the sum, terminal failed, read_file ok, patch failed, delegate_task running, patch ok, terminal ok, All tests pass.";

test.each([
  [
    "claude-2.1.jsonl",
    `${CLAUDE_RUN}, > Look around, Agent running, Bash running, Bash ok, job ok, job failed, Looked at it., compaction`,
  ],
  ["claude-2.1-fork.jsonl", "compaction, Looked at it., > now, Read ok, Edit ok, Bash failed, Done."],
  ["claude-1.0.jsonl", `${CLAUDE_RUN}, > Look around, Task ok, Bash running, Bash ok, Looked at it., compaction`],
  [
    "codex-0.177.jsonl",
    "> Mend the sum, Bash failed, Bash ok, exec failed, Bash refused, apply_patch ok, Bash ok, All tests pass., > Look around, spawn_agent ok, exec ok, Bash failed, Big., compaction, > Now mend the code, Bash ok, Done.",
  ],
  ["codex-0.177-subagent.jsonl", "Bash ok, Looked."],
  [
    "codex-0.28.jsonl",
    "> Mend the sum, shell failed, shell ok, apply_patch failed, shell ok, apply_patch ok, shell ok, All tests pass.",
  ],
  [
    "opencode-1.19.json",
    "> Mend the sum, bash failed, read ok, edit failed, task ok, edit ok, bash ok, All tests pass.",
  ],
  [
    "opencode-2.2.json",
    "> Mend the sum, shell failed, read ok, edit failed, subagent ok, edit ok, shell ok, All tests pass.",
  ],
  ["hermes-0.19.jsonl", HERMES_RUN],
  ["hermes-0.19.db.gz", `${HERMES_RUN}, compaction`],
])("%s is known by its content, and read in order", async (name, expected) => {
  expect(await outline(recording(name))).toBe(expected);
  if (name.endsWith(".gz")) return;
  expect(await outline(`\ufeff${String(recording(name)).replaceAll("\n", "\r\n")}`)).toBe(expected);
});

test("Hermes's log of one session reads like its export", async () => {
  const { id, messages } = linesOf("hermes-0.19.jsonl").find((session) => !session.parent_session_id);
  expect(await outline(JSON.stringify({ session_id: id, model: "x", messages }, null, 2))).toBe(HERMES_RUN);
});

test("one session of a database is named by its id", async () => {
  const [child] = linesOf("hermes-0.19.jsonl").filter((session) => session.parent_session_id);
  const database = recording("hermes-0.19.db.gz");
  expect(await outline(database, `session.txt#${child.id}`)).toBe("> SUBTASK look, terminal ok, Looked.");
  await expect(outline(database, "session.txt#gone")).rejects.toThrow("There is no Hermes session at");
});

test("what the user took back is left out", async () => {
  const claude = linesOf("claude-2.1.jsonl");
  const answer = claude.find(({ message }) => message?.content[0]?.text === "All tests pass.");
  const said = (uuid, parentUuid, content) => ({ type: "user", uuid, parentUuid, message: { content } });
  const rewound = [...claude, said("a", answer.uuid, "Again"), said("b", "a", "[Request interrupted by user]")];
  expect(await outline(jsonLines(rewound))).toBe(`${CLAUDE_RUN}, > Again, stopped`);

  const rollback = { type: "event_msg", payload: { type: "thread_rolled_back", num_turns: 2 } };
  expect(await outline(jsonLines([...linesOf("codex-0.101.jsonl"), rollback]))).toMatch(/All tests pass\.$/);

  const [{ info, messages }] = linesOf("opencode-1.19.json");
  const reverted = { info: { ...info, revert: { messageID: messages[2].info.id } }, messages };
  expect(await outline(JSON.stringify(reverted))).toBe("> Mend the sum, bash failed, read ok");
});

test.each(["claude-2.1.jsonl", "codex-0.177.jsonl"])(
  "a damaged line of %s is named, and costs no more than itself",
  async (name) => {
    const lines = String(recording(name)).split("\n");
    const at = lines.findIndex((line) => line.includes("nothing like this"));
    const options = homeWith({ "s.jsonl": lines.with(at, lines[at].slice(0, 50)).join("\n") });
    expect((await auditAll({ ...options, paths: ["~/s.jsonl"] })).findings).toMatchObject([FINDING]);
    expect(options.warnings).toEqual([expect.stringContaining(`skipped line ${at + 1},`)]);
  },
);

test("our journal's entries are read with the session", async () => {
  const options = homeWith(HOMES["Codex 0.101"]);
  const [{ payload, timestamp }] = linesOf("codex-0.101.jsonl");
  const spend = { inputTokens: 40, outputTokens: 2, estimatedCost: 0 };
  const entry = {
    time: Date.parse(timestamp) + 2000,
    type: "jev:usage",
    data: { turnIndex: 0, turn: spend, session: spend },
  };
  put(journalPath(options.home, "codex", payload.id), jsonLines([entry]));
  expect((await reportOnSaved(options)).judge).toMatchObject({ inputTokens: 40 });
});

test("with no file, the newest session of any harness is taken", async () => {
  for (const [newest, harness] of [
    [`${CLAUDE}/old.jsonl`, "Claude Code"],
    [`${CODEX}/rollout-e.jsonl`, "Codex"],
  ]) {
    const options = homeWith({ ...HOMES["Claude Code 1.0"], ...HOMES["Codex 0.28"], ...HOMES["OpenCode 2.2"] });
    utimesSync(join(options.home, newest), new Date("2100"), new Date("2100"));
    expect(await latestSession(options.archive, options)).toMatchObject({ harness });
  }
});

test("a copy's findings and tokens count once, and the same words on another day count again", async () => {
  const later = (lines) => jsonLines(lines).replaceAll("2026-12-29T", "2026-12-30T");
  const [header, ...rest] = linesOf("codex-0.101.jsonl");
  const fork = [{ ...header, payload: { ...header.payload, id: "fork", forked_from_id: header.payload.id } }, ...rest];
  const codex = { [`${CODEX}/rollout-fork.jsonl`]: later(fork), ...HOMES["Codex 0.101"] };
  const { findings } = await auditAll(
    homeWith({
      ...codex,
      ...HOMES["Claude Code 1.0"],
      [`${CLAUDE}/resumed.jsonl`]: recording("claude-1.0.jsonl"),
      [`${CLAUDE}/next-day.jsonl`]: later(linesOf("claude-1.0.jsonl")),
    }),
  );
  expect(findings.map(({ harness, time }) => `${time.slice(0, 10)} ${harness}`)).toEqual([
    "2026-12-30 Claude Code",
    "2026-12-29 Codex",
    "2026-12-29 Claude Code",
  ]);
  const options = homeWith(codex);
  utimesSync(join(options.home, CODEX, "rollout-fork.jsonl"), new Date("2100"), new Date("2100"));
  expect(await reportOnSaved(options)).toMatchObject({ sessions: 2, agent: { promptTokens: 901_800 } });
});

test("a file or a session that cannot be read costs nothing else", async () => {
  const hermes = recording("hermes-0.19.db.gz");
  const page = hermes.indexOf("All tests pass.") & ~4095;
  const options = homeWith({
    ...HOMES["Codex 0.28"],
    [`${OPENCODE}/opencode.db`]: recording("opencode-2.2.db.gz").subarray(0, 200),
    ".hermes/state.db": hermes.fill(0, page, page + 4096),
  });
  const { findings, unreadable } = await auditAll(options);
  expect(findings).toMatchObject([{ harness: "Codex" }]);
  expect(unreadable[0].session).toContain("state.db#");
  expect(options.warnings.join("\n")).toMatch(/opencode\.db is damaged.*state\.db is damaged/s);
});
