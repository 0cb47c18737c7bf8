import { appendFileSync, rmSync } from "node:fs";
import { join, sep } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { CLAUDE } from "../../../src/adapters/hooks/claude/dialect.ts";
import { CODEX } from "../../../src/adapters/hooks/codex/dialect.ts";
import { withAlternatives } from "../../../src/adapters/hooks/slash-commands.ts";
import { eventsIn } from "../../../src/transcript/replay.ts";
import { writeFiles } from "../../support/sandbox.ts";
import { decisionOf, event, GUARDED, scratch, starting } from "./support.ts";

const summary = (bridge) =>
  eventsIn(bridge.latest.session.history()).flatMap((each) => {
    if (each.type !== "turn") return each.type === "prompt" || each.type === "reply" ? each.type : [];
    return each.calls
      .map(({ call, outcome }) => [call.tool, outcome.status, outcome.exitCode ?? outcome.failure].join(" ").trim())
      .join(", ");
  });

test("Claude Code's events become turns, and a subagent's calls stay out of them", async () => {
  const box = scratch();
  const bridge = box.bridge(CLAUDE);
  for (const payload of box.recorded("claude")) expect(decisionOf(await bridge.answer(payload))).toBeUndefined();
  expect(summary(bridge)).toEqual([
    "prompt",
    "Bash failed 3",
    "Bash ok 0",
    "Read ok, Bash failed 1",
    "Edit failed edit-mismatch",
    "Agent ok",
    "reply",
  ]);
});

/** Codex saves each line as it happens: a call before its first hook, its end before its second, and its answer after. */
async function playCodex(box, bridge, payloads) {
  const lines = box.recorded("codex-transcript");
  const saveUpTo = (isLast) => {
    for (const line of lines.splice(0, lines.findIndex(isLast) + 1))
      appendFileSync(join(box.root, "transcript.jsonl"), `${JSON.stringify(line)}\n`);
  };
  for (const payload of box.recorded("codex")) {
    const { hook_event_name: name, tool_use_id: id } = payload;
    if (name === "PreToolUse") saveUpTo((line) => line.payload.call_id === id);
    if (name === "PostToolUse") saveUpTo((line) => line.payload.item?.id === id);
    if (name === "Stop") saveUpTo((line) => line === lines.at(-1));
    if (payloads(payload)) await bridge.answer(payload);
  }
}

test("Codex's exit codes and failed patches come from its transcript, and parallel calls are one turn", async () => {
  const box = scratch();
  const bridge = box.bridge(CODEX);
  await playCodex(box, bridge, () => true);
  expect(summary(bridge)).toEqual([
    "prompt",
    "Bash failed 3, Bash ok 0",
    "apply_patch failed edit-mismatch, apply_patch ok",
    "spawn_agent ok",
    "Bash ok 0",
    "reply",
  ]);
});

test.each(["PreToolUse", "PostToolUse", "Stop"])(
  "a process that starts at %s rebuilds the run, and counts nothing twice",
  async (first) => {
    const box = scratch();
    const bridge = box.bridge(CODEX);
    let isUp = false;
    await playCodex(
      box,
      bridge,
      ({ hook_event_name: name, tool_use_id: id = "call_5_0" }) => (isUp ||= name === first && id === "call_5_0"),
    );
    const turns = summary(bridge);
    expect(turns.join()).toMatch(/^prompt,\w+ failed 3/);
    expect(turns.slice(-3)).toEqual(["spawn_agent ok", expect.stringMatching(/^\w+ ok 0$/), "reply"]);
  },
);

test("with no transcript, a Codex command has no exit code", async () => {
  const bridge = scratch().bridge(CODEX);
  const call = starting("Bash", { command: "npm test" }, { transcript_path: null });
  await bridge.answer(call);
  await bridge.answer({ ...call, hook_event_name: "PostToolUse", tool_response: "" });
  expect(summary(bridge)).toEqual(["Bash ok"]);
});

test("a Codex subagent's server keeps out of its parent's session", async () => {
  const box = scratch();
  const bridge = box.bridge(CODEX);
  const transcript_path = join(box.around.cwd, "sub.jsonl");
  writeFiles(box.around.cwd, {
    "sub.jsonl": JSON.stringify({ payload: { source: { subagent: { thread_spawn: {} } } } }),
  });
  expect(await bridge.answer(event("UserPromptSubmit", { prompt: "jev status", transcript_path }))).toEqual({});
  expect(bridge.latest).toBeUndefined();
});

test.each([
  ["jev status", "block"],
  ["/jev why", "block"],
  ["jev why does this fail?", undefined],
  ["jev mode off", undefined],
])("the prompt %j", async (prompt, decision) => {
  expect((await scratch().bridge(CLAUDE).answer(event("UserPromptSubmit", { prompt }))).decision).toBe(decision);
});

test("a review that is on for another harness is neither tried nor listed", async () => {
  const bridge = scratch({}, { aasm: { mode: "active" } }).bridge(CLAUDE);
  const replies = [
    await bridge.answer(event("UserPromptSubmit", { prompt: "Keep all the state in one global object" })),
    await bridge.answer(event("Stop", { last_assistant_message: "Done." })),
    await bridge.answer(event("UserPromptSubmit", { prompt: "jev status" })),
  ];
  expect(replies.at(-1).reason).toContain("On: proof");
  expect(JSON.stringify(replies)).not.toContain("review");
});

test.each([
  ["a denied read", CLAUDE, starting("Read", '{"file_path":"private/a"}'), "deny"],
  ["a subagent's", CLAUDE, starting("Read", '{"file_path":"private/a"}', { agent_id: "a1" }), "deny"],
  ["an open read", CLAUDE, starting("Read", '{"file_path":"a"}'), undefined],
  ["an unlisted tool", CLAUDE, starting("Deploy", "{}"), "ask"],
  ["an unlisted tool on Codex", CODEX, starting("deploy", {}), "deny"],
])("under a preset: %s", async (_, dialect, payload, decision) => {
  expect(decisionOf(await scratch(GUARDED).bridge(dialect).answer(payload))).toBe(decision);
});

test.each([
  [
    CLAUDE,
    ".claude.json",
    (cwd, yes) => ({ projects: { [join(cwd, "..").replaceAll(sep, "/")]: { hasTrustDialogAccepted: yes } } }),
  ],
  [CODEX, ".codex/config.toml", (cwd, yes) => `[projects.'${cwd}']\ntrust_level = "${yes ? "trusted" : "untrusted"}"`],
])("a project's settings apply only once the harness trusts it (%#)", async (dialect, file, record) => {
  const box = scratch({ ".omo/jev-plugin.jsonc": { mode: "shadow" } });
  const modes = [];
  for (const text of [undefined, "{[ broken", record(box.around.cwd, false), record(box.around.cwd, true)]) {
    writeFiles(box.around.home, { [file]: text });
    const { reason } = await box.bridge(dialect).answer(event("UserPromptSubmit", { prompt: "jev status" }));
    modes.push(/mode (\w+)/.exec(reason)[1]);
  }
  expect(modes).toEqual(["advise", "advise", "advise", "shadow"]);
});

test.each([
  [null],
  ["text"],
  [[]],
  [event("Notification")],
  [{ hook_event_name: "preToolUse", conversation_id: "c" }],
  [event("Stop", { session_id: "" })],
])("%j gets an empty answer", async (payload) => expect(await scratch().bridge(CLAUDE).answer(payload)).toEqual({}));

test.each([CLAUDE, CODEX])("no value in a field of $name's events stops a call or draws an error", async (dialect) => {
  const box = scratch();
  const bridge = box.bridge(dialect);
  const payloads = box.recorded(dialect.command);
  const fields = ["tool_name", "tool_input", "tool_response", "tool_calls", "tool_use_id", "prompt", "cwd", "error"];
  const damaged = fc.tuple(fc.constantFrom(...payloads), fc.constantFrom(...fields), fc.jsonValue());
  const property = fc.asyncProperty(damaged, async ([payload, field, value]) => {
    const reply = await bridge.answer({ ...payload, [field]: value });
    expect([decisionOf(reply), reply.decision, /internal error/.test(reply.systemMessage)]).toEqual([
      undefined,
      undefined,
      false,
    ]);
  });
  await fc.assert(property, { seed: 1, numRuns: 100 });
});

/** Plays one call of Claude Code's that succeeds, and gives the answer to its batch. */
async function runCall(bridge, tool, input, meanwhile = () => {}) {
  const call = starting(tool, input);
  await bridge.answer(call);
  meanwhile();
  await bridge.answer({ ...call, hook_event_name: "PostToolUse", tool_response: {} });
  return bridge.answer(event("PostToolBatch", { tool_calls: [{ ...call, tool_response: "Done" }] }));
}

test.each([
  ["pdf-forms", false],
  ["another", true],
])("after the Skill tool has loaded %s, a hint at pdf-forms is %s", async (skill, isHinted) => {
  const box = scratch({
    ".claude/skills/pdf-forms/SKILL.md": "---\nname: pdf-forms\ndescription: Fill in and flatten PDF forms\n---\n",
  });
  const bridge = box.bridge(CLAUDE);
  await bridge.answer(event("UserPromptSubmit", { prompt: "Look around" }));
  await runCall(bridge, "Skill", { skill });
  await bridge.answer(event("Stop", { last_assistant_message: "Seen." }));
  const reply = await bridge.answer(event("UserPromptSubmit", { prompt: "Fill in and flatten this PDF form" }));
  expect(JSON.stringify(reply).includes("pdf-forms")).toBe(isHinted);
});

test("code search follows a preset that was added in mid-session", async () => {
  const box = scratch();
  const bridge = box.bridge(CLAUDE);
  await bridge.answer(event("UserPromptSubmit", { prompt: "Look around" }));
  const readable = async () =>
    ["private/a", "a"].map((path) => join(box.around.cwd, path)).map(await bridge.readFilter());
  expect(await readable()).toEqual([true, true]);
  writeFiles(box.around.cwd, GUARDED);
  expect(await readable()).toEqual([false, true]);
});

test("the user is told how to lift a held preset with no slash command", async () => {
  const box = scratch(GUARDED);
  const remove = () => rmSync(join(box.around.cwd, ".contexty/permissions.json"));
  const { systemMessage } = await runCall(box.bridge(CLAUDE), "Bash", { command: "sh tidy.sh" }, remove);
  expect(systemMessage).toMatch(/still holds.*\n.*take it out of ~\/\.omo.jev-plugin-held\.json/);
});

test.each([
  ["Ignoring mode until you confirm with /jev trust.", "`jev trust` in a terminal"],
  ["Jev is off, so nothing is judged. /jev shows why.", "with no slash"],
  ["Or type /jev permissions switch NAME.", "`jev permissions` in a terminal"],
  ["Loads /jev/dist, ~/.omo/jev-plugin.jsonc and /opt/jev", undefined],
])("what is added to %j", (line, advice) => {
  expect(withAlternatives([line], "Codex")).toEqual(advice ? [line, expect.stringContaining(advice)] : [line]);
});
