import { Command } from "commander";
import { afterAll, afterEach, expect, test, vi } from "vitest";
import { addTrustCommand } from "../../../src/adapters/cli/trust.ts";
import { scratch } from "../../config/scratch.ts";

const person = vi.hoisted(() => ({ answer: "" }));
// Test files share loaded modules, so this one starts without the others' and leaves none of its own.
vi.hoisted(() => vi.resetModules());
afterAll(() => {
  vi.doUnmock("node:readline/promises");
  vi.resetModules();
});
vi.mock("node:readline/promises", () => ({
  createInterface: () => ({ question: async () => person.answer, once() {}, close() {} }),
}));

const terminals = [process.stdin.isTTY, process.stdout.isTTY];
const startedIn = process.cwd();
afterEach(() => {
  process.chdir(startedIn);
  [process.stdin.isTTY, process.stdout.isTTY] = terminals;
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

async function trust({ cwd, home, load }, { terminal = true, answer = "y", flags = [] }) {
  const printed = [];
  person.answer = answer;
  process.stdin.isTTY = terminal;
  process.stdout.isTTY = terminal;
  for (const name of ["HOME", "USERPROFILE"]) vi.stubEnv(name, home);
  vi.stubEnv("USERPROFILE", home);
  // Not a spy, whose answer graceful-fs would keep for the files that follow.
  process.chdir(cwd);
  vi.spyOn(console, "log").mockImplementation((line) => printed.push(line));
  const program = new Command().exitOverride().configureOutput({ writeErr: (line) => printed.push(line) });
  addTrustCommand(program);
  const code = await program.parseAsync(["trust", ...flags], { from: "user" }).then(
    () => 0,
    (error) => error.exitCode,
  );
  return { code, printed: printed.join("\n"), allowed: (await load()).config.includeToolOutput };
}

const wide = { includeToolOutput: true };

test.each([
  [wide, { terminal: false }, 1, "needs a person"],
  [wide, { answer: "" }, 1, "Nothing changed"],
  [wide, { flags: ["--yes"] }, 1, "unknown option"],
  [{ ...wide, mood: 1 }, {}, 1, 'did you mean "mode"'],
  [{ mode: "off" }, {}, 0, "Nothing in"],
  [undefined, {}, 0, "has no .omo"],
])("%j with %j grants nothing", async (project, options, code, expected) => {
  expect(await trust(scratch({}, project), options)).toEqual({
    code,
    allowed: false,
    printed: expect.stringContaining(expected),
  });
});

test("a yes grants what was shown, and revoking needs no terminal", async () => {
  const place = scratch({}, wide);
  expect(await trust(place, {})).toEqual({
    code: 0,
    allowed: true,
    printed: expect.stringContaining("includeToolOutput = true"),
  });
  expect(await trust(place, { terminal: false, flags: ["--revoke"] })).toMatchObject({ code: 0, allowed: false });
});
