/**
 * Tests through a real host, with a scripted model and a scratch HOME. They load dist/, so build first.
 *
 *   const box = await sandbox({
 *     skills: { "pdf-forms": "Fill in PDF forms" },
 *     config: { mode: "advise", provider: { selected: "local" } },
 *     replies: [bash("ls"), [call("read", { path: "a" }), call("read", { path: "b" })], "Done.", "Welcome."],
 *   });
 *
 *   const { answer, stderr } = await box.run("Fill in this PDF form"); // print mode, no UI
 *   expect(newNotes(box.model.requests)).toEqual([[expect.stringContaining("pdf-forms")], [], []]);
 *
 *   const session = await box.open({ resume: true }); // RPC mode, with a UI
 *   await session.prompt("Thanks");
 *   session.confirms = true;
 *   const shown = await session.command("/jev trust");
 *   assertEachExtendsTheLast(box.model.requests);
 *
 * Replies are built with scripted-model.ts, and requests are read with requests.ts.
 * The host is pi, or the command in JEV_TEST_HOST: `JEV_TEST_HOST=senpi npm test`.
 */
import { inject, onTestFinished } from "vitest";
import { Sandbox, type SandboxOptions } from "./sandbox.ts";

/** A sandbox whose hosts, model and files go when the current test ends. Not for `test.concurrent`. */
export async function sandbox(options?: SandboxOptions): Promise<Sandbox> {
  const box = await Sandbox.create({ ...options, env: { ...inject("hostEnv"), ...options?.env } });
  onTestFinished(() => box.close());
  return box;
}
