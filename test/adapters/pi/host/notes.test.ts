import { expect, test } from "vitest";
import { sandbox } from "../../../support/real-host.ts";
import { assertEachExtendsTheLast, newNotes, notesIn, transcript } from "../../../support/requests.ts";
import { agreeable, configFor, edit, FILES, judgeServer, SKILLS } from "../../../support/scenario.ts";
import { bash, call } from "../../../support/scripted-model.ts";

const note = (pattern) => [expect.stringMatching(pattern)];
/** These have tests of their own, and would speak in between. */
const decisions = { nextAction: false, toolDiscovery: false, resultAssessment: false };

/** Adds a message of its own after each prompt, and rewrites tool results. */
const OTHER_EXTENSION = `export default (pi) => pi.on("context", ({ messages }) => ({
  messages: messages.flatMap((message) =>
    message.role === "user"
      ? [message, { role: "custom", customType: "other", content: "A reminder.", timestamp: message.timestamp }]
      : message.role === "toolResult" ? { ...message, content: [{ type: "text", text: "Rewritten." }] } : message),
}));`;

test("three hints keep the cache prefix, beside another extension and after a resume", async () => {
  const judge = await judgeServer(agreeable);
  const box = await sandbox({
    skills: SKILLS,
    config: configFor(judge, { decisions }),
    extensions: [OTHER_EXTENSION],
    replies: [bash("true"), "One.", "Two.", "Three.", "Four."],
  });
  await box.run(["Use pdf-forms here", "Now sql-migrations"]);
  await box.run(["Then release-notes", "And pdf-forms again"], { resume: true });

  const { requests } = box.model;
  expect(newNotes(requests)).toEqual([note(/pdf-forms/), [], note(/sql-migrations/), note(/release-notes/), []]);
  expect(transcript(requests.at(-1))).toEqual(expect.arrayContaining(["user: A reminder.", "tool: Rewritten."]));
  assertEachExtendsTheLast(requests);
  const heads = requests.map(({ messages, tools }) => JSON.stringify([messages[0], tools]));
  expect(new Set(heads).size).toBe(1);
});

test("a prompt typed in mid-run gets its hint, and compaction neither adds nor repeats a note", async () => {
  const judge = await judgeServer(agreeable);
  const box = await sandbox({
    skills: SKILLS,
    files: FILES,
    config: configFor(judge, { decisions }),
    settings: { compaction: { keepRecentTokens: 1 } },
  });
  const session = await box.open();
  const steered = box.model.received(1).then(() => session.steer("Also the sql-migrations"));
  box.model.script({ calls: [call("read", { path: "." })], until: steered }, "One.", "Two.", "Three.");
  await session.prompt("Look around");
  await session.prompt("Look again");
  const { requests } = box.model;
  expect(newNotes(requests)).toEqual([[], note(/sql-migrations/), []]);
  assertEachExtendsTheLast(requests);

  await session.compact();
  await session.prompt("Now release-notes");
  expect(requests).toHaveLength(4);
  expect(notesIn(requests[3])).toEqual(note(/release-notes/));

  // Providers refuse anything between the results of parallel calls.
  box.model.script(edit("fixed"), [bash("npm test | tail -n 3"), call("read", { path: "check.sh" })], "Done.");
  await session.prompt("Mend the total");
  expect(transcript(requests.at(-1)).slice(-3).join("\n")).toMatch(/^tool: .*\ntool: .*\nuser: \[jev\]/s);
});

test("a follow-up makes the host go on, once, also in print mode", async () => {
  const box = await sandbox({
    files: FILES,
    config: { mode: "act", provider: { selected: "local" }, decisions: { completionFollowUp: true } },
    replies: [
      edit("draft 2"),
      "Done.",
      "It needs none.",
      "Still done.",
      edit("fixed"),
      "Done.",
      bash("npm test"),
      "Ok.",
    ],
  });
  await box.run(["Mend the total", "continue", "Mend it again"]);

  const asked = newNotes(box.model.requests).map((notes) => notes.join().includes("No passed check covers total.js"));
  expect(asked).toEqual([false, false, true, false, false, false, true, false]);
  assertEachExtendsTheLast(box.model.requests.slice(0, 3));
});
