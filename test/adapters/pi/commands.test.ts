import { expect, test } from "vitest";
import { FEATURES } from "../../../src/features/registry.ts";
import { registerCommands } from "../../../src/runtime/commands.ts";

const commands = new Map();
const started = { hasStarted: () => true, stateOf: () => undefined };
registerCommands({ registerCommand: (name, command) => commands.set(name, command) }, FEATURES, () => started);

test.each([
  ["sta", ["status"]],
  ["mode a", ["mode advise", "mode act"]],
  // A host would spend the Enter on accepting the completion.
  ["status", undefined],
  ["mode act", undefined],
  ["nothing", undefined],
])("/jev %s completes to %j", (typed, values) => {
  const offered = commands.get("jev").getArgumentCompletions(typed);
  expect(offered?.map(({ value }) => value)).toEqual(values);
});
