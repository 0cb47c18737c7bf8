import { expect, test } from "vitest";
import { edit, fake, LOOP, read, shell } from "../../support/fake-harness.ts";
import { assertEachExtendsTheLast, newNotes, notesIn, transcript } from "../../support/requests.ts";
import { agreeable, configFor, FILES, judgeServer, KEY, SKILLS } from "../../support/scenario.ts";

const note = (pattern) => [expect.stringMatching(pattern)];
/** These have tests of their own, and would speak in between. */
const decisions = { nextAction: false, toolDiscovery: false, resultAssessment: false };

const TOKEN = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
const SECRETS = [TOKEN, KEY, "blue-heron", "ACME-4711"];

test.each(["jev_compatible", "respan-ai"])("%s: each note is in its request, and no tool text leaves", async (name) => {
  const judge = await judgeServer(agreeable);
  const box = fake({
    skills: { ...SKILLS, deploy: "Deploy blue-heron for ticket ACME-4711" },
    files: FILES,
    config: configFor(judge, { decisions, redactValues: ["blue-heron"], redactPatterns: ["ACME-\\d+"] }, name),
    replies: [...LOOP, edit("fixed"), shell("npm test | tail -n 3"), [shell("npm test"), read("check.sh")], "Done."],
  });
  const result = await box.run(`Mend the pdf-forms total, given ${SECRETS.join(" ")}\n1. Add it up\n2. Round it`);

  expect(result).toMatchObject({ answer: "Done." });
  const { requests } = box.model;
  expect(newNotes(requests)).toEqual([
    note(/"pdf-forms" skill/),
    ...[[], [], [], [], []],
    note(/loop.*failed 3 times/),
    [],
    note(/not proof.*pipe/),
    note(/all 2 requirements.*`npm test`/),
  ]);
  expect(transcript(requests.at(-1)).slice(-3).join("\n")).toMatch(/^tool: .*\ntool: .*\nuser: \[jev\]/s);
  assertEachExtendsTheLast(requests);

  const sent = judge.requests.map(({ raw }) => raw).join("\n");
  expect(sent).toMatch(/Mend the pdf-forms total.*Round it/);
  for (const text of [...SECRETS, "OUTPUT_MARK", "ARGUMENT_MARK", "total.js", "npm test"]) {
    expect(sent).not.toContain(text);
  }
  expect(judge.requests[0].headers.authorization).toBe(`Bearer ${KEY}`);
  expect(result.shown).not.toMatch(/internal error|The judge at/);
});

test("a prompt typed in mid-run gets its hint, and compaction neither adds nor repeats a note", async () => {
  const judge = await judgeServer(agreeable);
  const box = fake({
    skills: SKILLS,
    config: configFor(judge, { decisions }),
  });
  const session = await box.open();
  const steered = box.model.received(1).then(() => session.steer("Also the sql-migrations"));
  box.model.script({ calls: [read(".")], until: steered }, "One.", "Two.", "Three.");
  await session.prompt("Look around");
  await session.prompt("Look again");
  const { requests } = box.model;
  expect(newNotes(requests)).toEqual([[], note(/sql-migrations/), []]);
  assertEachExtendsTheLast(requests);

  await session.compact();
  await session.prompt("Now release-notes");
  expect(requests).toHaveLength(4);
  expect(notesIn(requests[3])).toEqual(note(/release-notes/));
});
