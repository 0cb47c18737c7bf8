import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { toolsUsedByTask } from "../../../src/adapters/pi/omo-tasks.ts";

const line = (type, payload) => `${JSON.stringify({ type, payload })}\n`;
const became = (status) => line("transition_applied", { status });
const ran = (tool, failed = false) => line("tool_execution", { tool, is_error: failed });
const finished = (...lines) => became("running") + lines.join("") + became("completed");
const ONE = { content: "", details: { task_id: "st_0000000a" } };

function project(logs) {
  const cwd = mkdtempSync(join(tmpdir(), "jev-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const folder = join(cwd, ".omo/senpi-task/logs");
  mkdirSync(folder, { recursive: true });
  for (const [id, log] of Object.entries<string>(logs)) writeFileSync(join(folder, `${id}.jsonl`), log);
  return cwd;
}

test.each([
  ["a child that read and failed", finished(ran("read"), ran("bash", true), ran("read")), ["read", "bash"]],
  ["a child that only answered", finished(line("assistant_message", { text: "No." })), []],
  ["a child whose model failed", became("running") + ran("edit") + became("error"), ["edit"]],
  ["a child put away", finished(ran("read")) + line("destroyed", { cause: "shutdown" }), ["read"]],
  ["a BOM, CRLF and blank lines", `\uFEFF${finished(ran("read")).replaceAll("\n", "\r\n\r\n")}`, ["read"]],
  ["a running child", became("running") + ran("read"), undefined],
  ["a child given more work", finished(ran("read")) + line("revived", {}), undefined],
  ["a cancelled child", became("running") + ran("read") + became("cancelled"), undefined],
  ["an empty log", "", undefined],
  ["a torn line", finished(ran("read"), `${ran("edit").slice(0, 30)}\n`), undefined],
  ["a call with no name", finished(ran(7)), undefined],
  ["too long a log", finished(ran("read").repeat(80_000)), undefined],
])("%s", async (_, log, tools) => {
  expect(await toolsUsedByTask(project({ st_0000000a: log }), ONE)).toEqual(tools);
});

const batch = (...ids) => ({ task_id: ids[0], items: ids.map((id) => ({ task_id: id })) });
const notice = (id) => `task completion name:look around id:${id} status:completed duration:2s\nresult:"Seen."`;

test.each([
  ["a batch", "", batch("st_0000000a", "", "st_0000000b"), ["read", "write"]],
  ["a batch with a log missing", "", batch("st_0000000a", "st_0000000c"), undefined],
  ["a result without its details", "Seen.\n\n[task_id: st_0000000b - continue with task_send]", {}, ["write"]],
  ["two notices", `${notice("st_0000000a")}\n\n${notice("st_0000000b")}`, undefined, ["read", "write"]],
  ["details, over an id that the child quotes", notice("st_0000000b"), ONE.details, ["read"]],
  ["no id", "Seen st_0000000a today.", null, undefined],
  ["an id that is a path", "", { task_id: "st_/../../outside" }, undefined],
])("finds the logs of %s", async (_, content, details, tools) => {
  const logs = { st_0000000a: finished(ran("read")), st_0000000b: finished(ran("write")), "../outside": finished() };
  expect(await toolsUsedByTask(project(logs), { content, details })).toEqual(tools);
});

test("details of any shape give no answer, and no rejection", async () => {
  const cwd = project({});
  const details = fc.record({ task_id: fc.anything(), items: fc.anything() }, { requiredKeys: [] });
  await fc.assert(
    fc.asyncProperty(fc.string(), details, async (content, details) => {
      expect(await toolsUsedByTask(cwd, { content, details })).toBeUndefined();
    }),
    { seed: 1 },
  );
});
