import { expect, test } from "vitest";
import { FEATURES } from "../../src/features/registry.ts";
import { completionsFor, findCommand } from "../../src/runtime/commands.ts";

test.each([
  ["sta", ["status"]],
  ["mode a", ["mode advise", "mode act"]],
  // A host would spend the Enter on accepting the completion.
  ["status", []],
  ["mode act", []],
  ["nothing", []],
])("/jev %s completes to %j", (typed, values) => {
  const found = findCommand(FEATURES, "jev", typed);
  const offered = completionsFor(FEATURES, found, typed, found.command.choices?.(undefined, found.argument) ?? []);
  expect(offered.map(({ value }) => value)).toEqual(values);
});
