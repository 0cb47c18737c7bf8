import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { piArchive } from "../../../src/adapters/pi/sessions/archive.ts";
import { openSession } from "../../../src/adapters/pi/sessions/file.ts";
import { audit } from "../../../src/features/audit/audit.ts";
import { isNote } from "../../../src/features/audit/report.ts";
import { timeline } from "../../../src/features/audit/timeline.ts";
import { put, scratch } from "../../config/scratch.ts";
import { SKILLS } from "../../support/scenario.ts";
import { bash, FAILED, LOOPING, reply, sessionLines, sessionText, system, turn, user, write } from "./saved.ts";

async function audited(text, { root, home, cwd } = scratch()) {
  const file = join(root, "session.jsonl");
  put(file, text);
  const warnings = [];
  const options = {
    cwd,
    home,
    env: {},
    archive: piArchive(),
    projectTrusted: true,
    useJudge: false,
    warn: (line) => warnings.push(line),
  };
  const report = await audit(await openSession(file), options);
  const notes = report.said.filter(isNote).map(({ advisor, toolCallId }) => `${advisor} ${toolCallId}`);
  const checks = report.checks.map(({ toolCallId, status }) => `${toolCallId} ${status}`);
  return { report, notes, checks, warnings };
}

const LOOP_FOUND = { notes: ["loopDetection test3"], checks: ["test1 failed", "test2 failed", "test3 failed"] };
const lines = sessionLines(LOOPING);

test.each([
  ["format 1", sessionText(LOOPING, { version: 1 })],
  ["format 2", sessionText(LOOPING, { version: 2 })],
  ["a byte-order mark, CRLF and blank lines", `\ufeff${lines.join("\r\n\r\n")}`],
  ["a torn last line", lines.join("\n").slice(0, -20)],
  ["a line separator inside a string", lines.join("\n").replace("Mend the", "Mend\u2028the")],
  ["a line longer than a chunk", lines.join("\n").replace("Done.", "끝".repeat(300_000))],
  ["a compaction", sessionText(LOOPING.toSpliced(9, 0, { type: "compaction", summary: "", firstKeptEntryId: "e7" }))],
  ["parents that form a ring", lines.join("\n").replace('"parentId":null', '"parentId":"e5"')],
])("%s reads like a clean file", async (_, text) => {
  expect(await audited(text)).toMatchObject({ ...LOOP_FOUND, warnings: [] });
});

test("damage to any one line loses only that line's turn", async () => {
  const place = scratch();
  const property = fc.asyncProperty(fc.integer({ min: 2, max: 13 }), fc.nat(60), async (index, length) => {
    const { report, warnings } = await audited(lines.with(index, lines[index].slice(0, length + 1)).join("\n"), place);
    expect(report).toMatchObject({ requests: 1, turns: 5 });
    expect(warnings).toEqual([expect.stringContaining(`line ${index + 1},`)]);
  });
  await fc.assert(property, { seed: 1, numRuns: 20 });
});

test("a last line that is whole but damaged is not taken for a torn one", async () => {
  const { warnings } = await audited(`${lines.join("\n")},\n`);
  expect(warnings).toEqual([expect.stringContaining("line 15,")]);
});

test("only the last leaf's branch counts", async () => {
  const [call, result] = bash("retry", "npm test");
  const text = sessionText([...LOOPING, { ...call, parentId: "e2" }, result, reply()]);
  expect(await audited(text)).toMatchObject({ notes: [], checks: ["retry passed"] });
});

const ENDED = "<system-reminder>Background terminal session b1 finished: failed (exit code 1).</system-reminder>";
const notice = { customType: "terminal", content: ENDED };

test.each([
  ["never", [], "unknown"],
  ["in a poll", turn(["poll", "bash_output", { bash_id: "b1" }, "status: completed exit_code: 0"]), "passed"],
  ["in the last entry", [{ type: "custom_message", ...notice }], "failed"],
  ["in a hookMessage", [{ type: "message", message: { role: "hookMessage", ...notice } }, bash("ls", "ls")], "failed"],
])("a background check that ends %s is listed once", async (_, ending, status) => {
  const started = bash("job", "npm test", "Command running in background with ID: b1");
  const { checks } = await audited(sessionText([user("Test it"), started, ...ending]));
  expect(checks).toEqual([`job ${status}`]);
});

test("a note names the masked call, not the last of its turn", async () => {
  const parallel = turn(["masked", "bash", { command: "npm test | tail" }], ["last", "read", { path: "a" }]);
  const { notes } = await audited(sessionText([user("Mend it"), write("edit"), parallel]));
  expect(notes).toEqual(["completion masked"]);
});

test("a script's checks carry the script's id", async () => {
  const check = {
    kind: "test",
    status: "unknown",
    doubt: "pipe",
    command: "npm test",
    directory: "/elsewhere/project",
  };
  const step = { id: "inner", tool: "bash", kind: "shell", status: "ok", callSignature: "a", waiting: false };
  const checks = [{ ...check, packages: [], targets: [], testNames: [], editedAfter: false }];
  const steps = [{ ...step, reads: [], writes: [], changesFiles: false, checks }];
  const [call, result] = turn(["script", "eval", { code: "await check()" }]);
  const nested = { type: "custom", customType: "jev:nested", data: { parentId: "script", steps } };
  const { report, notes } = await audited(sessionText([user("Mend it"), write("edit"), call, nested, result]));
  expect(report.checks).toMatchObject([{ toolCallId: "script", nestedCallId: "inner", status: "unknown" }]);
  expect(notes).toEqual(["completion script"]);
});

test("a prompt typed before the next request takes the note's place, as it does live", async () => {
  const { notes } = await audited(sessionText([...LOOPING.slice(0, -1), user("Try the other file"), reply()]));
  expect(notes).toEqual([]);
});

const ASKS = [user("Fill in and flatten this PDF form"), reply()];
const listed = Object.entries(SKILLS).map(([name, text]) => `<name>${name}</name>\n<description>${text}</description>`);
const skillsSection = (skills) => system({ sections: { skills } });

test.each([
  ["home", ".omo/agent/skills", "", [], ["skills null"]],
  ["home", ".agents/skills/office", "", [], ["skills null"]],
  ["cwd", ".pi/skills", "", [], ["skills null"]],
  ["cwd", ".pi/skills", "disable-model-invocation: true\n", [], []],
  ["cwd", ".pi/skills", "", [system({})], []],
  ["cwd", "unknown", "", [], []],
  ["cwd", "unknown", "", [skillsSection(listed.join("\n")), system({})], ["skills null"]],
  ["cwd", "unknown", "", [skillsSection(listed.join("\n")), skillsSection(null)], []],
])("skills in %s/%s %j, case %#", async (base, folder, extra, opening, expected) => {
  const place = scratch();
  for (const [name, description] of Object.entries(SKILLS)) {
    put(join(place[base], folder, name, "SKILL.md"), `---\n${extra}description: >\n  ${description}\n---\nSteps.`);
  }
  const { notes } = await audited(sessionText([...opening, ...ASKS], { cwd: place.cwd }), place);
  expect(notes).toEqual(expected);
});

test("a tool is suggested only while the session has it", async () => {
  const toolsAdded = Object.entries(SKILLS).map(([name, description]) => ({ name, description }));
  const removal = system({ toolsRemoved: [{ name: "pdf-forms" }] });
  const { report } = await audited(sessionText([system({ toolsAdded }), ...ASKS, removal, ...ASKS]));
  expect(report.said).toMatchObject([{ advisor: "nextAction", requestNumber: 1 }]);
});

test("with no system message, the tools that the session used stand in", async () => {
  const calls = ["read", "bash", "flatten_pdf_form"].map((name) => [name, name, {}]);
  const { report } = await audited(sessionText([...ASKS, user("Well?"), turn(...calls)]));
  expect(report.said).toMatchObject([{ requestNumber: 1, text: expect.stringContaining("flatten_pdf_form") }]);
});

test("the user's settings and the redactions of the session's project apply, whatever the mode", async () => {
  const theirs = scratch(undefined, { redactValues: ["total"] });
  const here = scratch({
    mode: "off",
    decisions: { loopDetection: false },
    checks: [{ pattern: "./verify", kind: "lint" }],
  });
  const text = sessionText([...LOOPING, user("Again"), bash("own", "./verify", FAILED)], { cwd: theirs.cwd });
  const { report, notes, checks } = await audited(text, here);
  expect(notes.join()).not.toContain("loopDetection");
  expect(checks).toContain("own failed");
  expect(report.said.at(0).request).toMatch(/^Mend the __JEV_REDACTED/);
  expect(JSON.stringify(report)).not.toContain("total");
});

test("a shortened timeline keeps the latest items and counts them all", async () => {
  const { report } = await audited(sessionText(LOOPING));
  const text = timeline(report, { name: "it", latest: 1 }).join("\n");
  expect(text).toMatch(/latest 1 of 2.*Request 1.*card for you.*1 note/s);
  expect(text).not.toContain("[jev]");
});
