import { expect, test } from "vitest";
import { FEATURES } from "../../src/features/registry.ts";
import { completionsFor, findCommand, listCommands, slashCommands } from "../../src/runtime/commands.ts";

const COMMANDS = listCommands(FEATURES);
const split = (line) => /^\/(\S+) ?(.*)$/s.exec(line).slice(1);
const find = (line) => findCommand(COMMANDS, ...split(line));

test("every command is listed once", () => {
  const declared = FEATURES.flatMap(({ commands = {} }) => Object.keys(commands));
  expect(COMMANDS.map(({ name }) => name).toSorted()).toEqual([...new Set(declared)].toSorted());
});

test.each([
  ["/jev", "status", ""],
  ["/jev  mode   act ", "mode", "act"],
  ["/jev log printf 'a  b'\necho", "log", "printf 'a  b'\necho"],
  ["/jev ban listing.txt", "ban", "listing.txt"],
  ["/jev mute claim", "proof mute", "claim"],
  ["/jev --help", "help", ""],
  ["/tls --help", "help", "log"],
  ["/jev context add -h", "help", "context add"],
  ["/dcp help", "help", "prune"],
  ["/jev search help", "search", "help"],
  ["/jev log npm --help", "log", "npm --help"],
  // The first release's names.
  ["/jev-shadow-report", "report shadow", ""],
  ["/tls npm test", "log", "npm test"],
  ["/tls cancel", "log cancel", ""],
  ["/ctx all", "context", "all"],
  ["/ctx add @a:1-2 --project", "context add", "@a:1-2 --project"],
  ["/ctx remove @a", "context remove", "@a"],
  ["/ban @a", "ban", "@a"],
  ["/ban list", "ban list", ""],
  ["/ban undo @a", "ban undo", "@a"],
  ["/acpm", "permissions", ""],
  ["/acpm switch open", "permissions switch", "open"],
  ...["status", "list", "reload"].map((word) => [`/acpm ${word}`, `permissions ${word}`, ""]),
  ...["context", "stats", "sweep", "manual", "compress", "decompress", "recompress"].map((word) => [
    `/dcp ${word}`,
    `prune ${word}`,
    "",
  ]),
  ["/aasm", "review", ""],
  ...["status", "keep", "revert", "undo"].map((word) => [`/aasm ${word}`, `review ${word}`, ""]),
  ...["/aasm active", "/agent-active"].map((line) => [line, "review on", ""]),
  ...["/aasm passive", "/agent-passive"].map((line) => [line, "review off", ""]),
  ...["/aasm review 30", "/aasm-review 30", "/agent-review 30"].map((line) => [line, "review report", "30"]),
  ["/agent-status", "review status", ""],
])("%j runs %s", (line, name, argument) => {
  expect(find(line)).toMatchObject({ name, argument });
  expect(slashCommands(FEATURES).map((registered) => registered.name)).toContain(split(line)[0]);
});

test.each([
  ["/jev stauts", "Did you mean /jev status?"],
  ["/jev perm", "Did you mean /jev permissions?"],
  ["/jev dcp stats", "Did you mean /jev prune?"],
  ["/jev sweep", "Did you mean /jev prune sweep?"],
  ["/jev sk-a-pasted-key", /^Jev has no such command\. \/jev help lists them all\.$/],
  ["/jev why not", /^Use \/jev why\.$/],
  ["/acpm swich open", "/jev permissions switch NAME"],
])("%s is refused with %s", (line, message) => {
  expect(() => find(line)).toThrow(message);
});

test.each([
  ["/jev sta", ["status"]],
  ["/jev mode a", ["mode advise", "mode act"]],
  ["/jev review o", ["review on", "review off"]],
  ["/jev report ", ["report shadow", "report all"]],
  ["/ctx a", ["add", "all"]],
  ["/jev mute cl", ["mute claim"]],
  // A host would spend the Enter on accepting the completion.
  ["/jev status", []],
  ["/jev review", []],
  ["/jev mode act", []],
  ["/jev nothing", []],
  ["/jev nothing s", []],
])("%j completes to %j", (line, values) => {
  const offered = completionsFor(COMMANDS, ...split(line), ({ command }) => command.choices?.() ?? []);
  expect(offered.map(({ value }) => value)).toEqual(values);
});
