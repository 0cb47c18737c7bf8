import { tmpdir } from "node:os";
import { expect, test } from "vitest";
import { runProgram } from "../../src/lib/child-process.ts";
import { loopback } from "../support/loopback.ts";

const node = (script) => [process.execPath, "-e", script];
const options = { cwd: tmpdir(), env: {}, limitMs: 20_000 };

test("a program's status and both its outputs are returned", async () => {
  const ran = await runProgram(node("console.log('가'); console.error('why'); process.exitCode = 3"), options);
  expect(ran).toMatchObject({ code: 3, stdout: "가\n", stderr: "why\n" });
});

test("a program that cannot start is a result, and no rejection", async () => {
  expect(await runProgram(["no-such-program"], options)).toMatchObject({ code: null, error: { code: "ENOENT" } });
});

test.each([true, false])("a program that hangs is stopped (background: %s)", async (background) => {
  let closed = false;
  const server = await loopback((response) => response.on("close", () => (closed = true)));
  const ran = await runProgram(node(`http.get("${server.url}")`), { ...options, limitMs: 1500, background });
  expect(ran.code).toBeNull();
  await expect.poll(() => closed).toBe(true);
});
