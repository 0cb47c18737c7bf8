import { expect, test } from "vitest";
import { historyOf } from "../../../src/adapters/pi/history-reader.ts";
import { outcomeOf } from "../../../src/adapters/pi/outcome.ts";
import { parseRequest } from "../../../src/adapters/pi/request.ts";
import { Turns } from "../../../src/adapters/pi/turns.ts";
import { PI_VOCABULARY } from "../../../src/adapters/pi/vocabulary.ts";
import { Evidence } from "../../../src/evidence/record.ts";
import { NestedCalls } from "../../../src/runtime/nested-calls.ts";
import { eventsIn } from "../../../src/transcript/replay.ts";
import { posixPaths } from "../../support/platform.ts";

const newEvidence = () =>
  new Evidence({
    place: { cwd: "/project", home: "/home/user", vocabulary: PI_VOCABULARY },
    checkPatterns: [],
    countsBehavior: false,
  });
const DETACHED = "Eval cell cell detached and is still running in the js kernel.";
const CELL = { id: "cell", tool: "eval", input: { code: "await work()" } };
const CHECK = { id: "inner", tool: "bash", input: { command: "npm test" } };
const EDIT = { id: "edit", tool: "write", input: { path: "total.js", content: "1" } };

/** Sends senpi's events, in which a script's calls name no parent. */
function senpi() {
  const evidence = newEvidence();
  evidence.apply({ type: "prompt", request: parseRequest("Mend the total") });
  const turns = new Turns({ append() {}, remember() {} }, "/project");
  const nested = new NestedCalls({
    evidence,
    redact: (text) => text,
    save() {},
    record: (event) => evidence.apply(event),
  });
  const result = ({ id, tool }, text) => ({ toolCallId: id, toolName: tool, content: [{ type: "text", text }] });
  const start = (call) => nested.starting(turns.starting({ ...result(call, ""), input: call.input }));
  const end = (call, text) =>
    nested.ended(turns.returned({ ...result(call, text), input: call.input, isError: false }));
  function turn(call, text, meanwhile = () => {}) {
    turns.started({ toolCallId: call.id, toolName: call.tool });
    start(call);
    meanwhile();
    end(call, text);
    const content = [{ type: "toolCall", id: call.id, name: call.tool, arguments: call.input }];
    const { calls } = turns.close({ role: "assistant", content }, [{ role: "toolResult", ...result(call, text) }]);
    evidence.apply({ type: "turn", calls: calls.map((each) => ({ ...each, inner: nested.take(each.call.id) })) });
  }
  const standing = () => {
    const proof = evidence.work.proof();
    return ["passed", "stale", "failed", "masked"].filter((state) => proof[state].length > 0);
  };
  return { evidence, start, end, turn, standing };
}

test.each([
  ["passes", false, "fine", "passed"],
  ["fails", false, "Error: wrong\n\nCommand exited with code 1", "failed"],
  ["passes after an edit meanwhile", true, "fine", "stale"],
])("a detached cell's check counts from its start when it %s", (_name, isEdited, output, state) => {
  for (const startsInTurn of [true, false]) {
    const { evidence, start, end, turn, standing } = senpi();
    turn(CELL, DETACHED, () => startsInTurn && start(CHECK));
    if (!startsInTurn) start(CHECK);
    expect([standing(), evidence.work.awaitsCheck]).toEqual([["masked"], true]);
    if (isEdited) turn(EDIT, "Written");
    end(CHECK, output);
    expect([standing(), evidence.work.awaitsCheck]).toEqual([[state], false]);
  }
});

test("a detached cell's check is reported with a turn only once it has ended", () => {
  const { evidence, start, end, turn } = senpi();
  turn(CELL, DETACHED);
  start(CHECK);
  turn(EDIT, "Written");
  expect(evidence.latestChecks).toEqual([]);
  end(CHECK, "fine");
  turn({ ...EDIT, id: "next" }, "Written");
  expect(evidence.latestChecks).toMatchObject([{ id: "inner", parentId: "cell", status: "passed" }]);
});

test("a finished cell's call that has no result was refused, and is no check", () => {
  const { start, turn, standing } = senpi();
  turn(CELL, "Not now.", () => start(CHECK));
  expect(standing()).toEqual([]);
});

test.each([
  ["adds to a run that is under way", [], ["/project/total.js"]],
  ["starts afresh after a run that was stopped", [{ type: "custom", customType: "jev:stopped", data: {} }], []],
])("in a replay, a prompt %s", (_name, between, changed) => {
  const message = (role, content, more = {}) => ({ type: "message", message: { role, content, ...more } });
  const evidence = newEvidence();
  evidence.restore(
    eventsIn(
      historyOf([
        message("user", "Mend the total"),
        message("assistant", [{ type: "toolCall", id: EDIT.id, name: EDIT.tool, arguments: EDIT.input }]),
        message("toolResult", "Written", { toolCallId: EDIT.id, toolName: EDIT.tool }),
        ...between,
        message("user", "Explain the parser"),
      ]),
    ),
  );
  expect(posixPaths(evidence.work.proof().changed)).toEqual(changed);
});

test.each([
  ["> test\n> sh check.sh\n", "masked"],
  ["Error: total is wrong", "failed"],
])("a check that ends in an error with no exit code, after %j, is %s", (text, state) => {
  const evidence = newEvidence();
  const outcome = outcomeOf(CHECK, { toolCallId: CHECK.id, toolName: CHECK.tool, content: text, isError: true });
  evidence.apply({ type: "turn", calls: [{ call: CHECK, outcome }] });
  expect(evidence.work.proof()[state]).toHaveLength(1);
});
