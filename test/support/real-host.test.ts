import { expect, test } from "vitest";
import { host } from "./host.ts";
import { sandbox } from "./real-host.ts";
import { assertEachExtendsTheLast, transcript } from "./requests.ts";
import { bash, call } from "./scripted-model.ts";

const ASKING_EXTENSION = `export default (pi) => pi.registerCommand("ask", {
  handler: async (_, ctx) => ctx.ui.notify(String(await ctx.ui.confirm("Sure?", "Really"))),
});`;

test("plays parallel calls, then resumes the session", async () => {
  const box = await sandbox({
    plugin: false,
    files: { "a.txt": "alpha" },
    skills: { "pdf-forms": "Fill in PDF forms" },
    replies: [[call("read", { path: "a.txt" }), bash("echo $HOME")], "Done.", "Again."],
  });
  expect(await box.run("one")).toMatchObject({ exitCode: 0, answer: "Done." });
  expect(await box.run("two", { resume: true })).toMatchObject({ exitCode: 0, answer: "Again." });

  const { requests } = box.model;
  expect(JSON.stringify(requests[0])).toContain("Fill in PDF forms");
  expect(transcript(requests[1]).slice(-2)).toEqual([
    expect.stringMatching(/^tool: .*alpha$/s),
    expect.stringContaining(box.home),
  ]);
  expect(box.entries().filter(({ type }) => type === "message").length).toBeGreaterThanOrEqual(7);
  assertEachExtendsTheLast(requests);
  expect(() => assertEachExtendsTheLast(requests.toReversed())).toThrow();
});

test("answers dialogs, steers, aborts and compacts over RPC", async () => {
  const box = await sandbox({
    plugin: false,
    extensions: [ASKING_EXTENSION],
    settings: { compaction: { keepRecentTokens: 1 } },
  });
  const session = await box.open();
  expect(await session.command("/ask")).toEqual(["false"]);
  session.confirms = true;
  expect(await session.command("/ask")).toEqual(["true"]);

  const steered = box.model.received(1).then(() => session.steer("also this"));
  box.model.script({ calls: [call("read", { path: "." })], until: steered }, "Done.", { delayMs: 600_000 }, "After.");
  await session.prompt("one");
  expect(transcript(box.model.requests[1])).toContainEqual(expect.stringMatching(/^user: .*also this/s));

  await Promise.all([session.prompt("two"), box.model.received(3).then(() => session.abort())]);
  await session.compact();
  expect(await session.entries()).toContainEqual(expect.objectContaining({ type: "compaction" }));
  await session.prompt("three");
  expect(await session.send("get_last_assistant_text")).toEqual({ text: "After." });
  expect(await session.quit()).toBe(0);
});

test.skipIf(host.name === "pi")("runs a shell command nested in eval", async () => {
  const code = 'print(await tool.bash({ command: "echo $((6 * 7))nested" }))';
  const box = await sandbox({
    plugin: false,
    replies: [call("eval", { language: "js", code, summary: "Echo" }), "Done."],
  });
  await box.run("one");
  expect(transcript(box.model.requests[1]).at(-1)).toContain("42nested");
});
