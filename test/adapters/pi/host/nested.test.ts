import { expect, test } from "vitest";
import { host, isOmp } from "../../../support/host.ts";
import { sandbox } from "../../../support/real-host.ts";
import { assertEachExtendsTheLast, newNotes, transcript } from "../../../support/requests.ts";
import { edit, FILES, SKILLS } from "../../../support/scenario.ts";
import { call } from "../../../support/scripted-model.ts";

const note = (pattern) => [expect.stringMatching(pattern)];
const config = { mode: "advise", provider: { selected: "local" }, decisions: { nextAction: false } };

/** pi's script tool is off until it is named. */
const args = host.name === "pi" ? ["--tools", "read,write,bash,codemode"] : [];

/** A script that runs the command and succeeds, whatever becomes of the command. */
function nested(command) {
  const code = (tools) => `try { await ${tools}.bash(${JSON.stringify({ command })}); } catch {}`;
  return host.name === "pi"
    ? call("codemode", { code: code("tools") })
    : call("eval", { language: "js", code: code("tool"), summary: "Run a command" });
}

const attempt = (text) => [edit(text), nested("npm test")];
const cardsIn = (box) => box.entries().flatMap(({ customType, data }) => (customType === "jev:card" ? data.title : []));

test("a loop and a masked check are seen inside scripts, across a resume", async () => {
  const box = await sandbox({ files: FILES, config, replies: [...attempt("one"), ...attempt("two"), "Done."] });
  await box.run("Mend the total", { args });
  box.model.script(...attempt("three"), edit("fixed"), nested("npm test | tail -n 3"), "Done?");
  box.model.script(nested("npm test"), "Done.");
  const result = await box.run(["continue", "계속"], { args, resume: true });

  expect(result).toMatchObject({ exitCode: 0, answer: "Done." });
  const { requests } = box.model;
  expect(newNotes(requests)).toEqual([
    ...[[], [], [], [], [], [], []],
    note(/loop.*`bash` call has failed 3 times/),
    [],
    note(/`npm test`.*not proof.*pipe/),
    ...[[], []],
  ]);
  assertEachExtendsTheLast(requests);
  expect(cardsIn(box)).toEqual(["Jev: `npm test` failed, and the reply does not say so."]);
});

const INJECTED = "Fill in and flatten the PDF forms";

/** Speaks in the user's name: once in mid-run, and once on a command, which starts a run. */
const OTHER_EXTENSION = `export default (pi) => {
  let turns = 0;
  pi.on("turn_end", () => { if (++turns === 2) pi.sendUserMessage("${INJECTED} now", { deliverAs: "steer" }); });
  pi.registerCommand("nudge", { handler: () => { setTimeout(() => pi.sendUserMessage("${INJECTED} next")); } });
};`;

// In RPC mode omp does not say who sent a message.
test.skipIf(isOmp)(
  "another extension's messages are no request: they draw no hint and do not hide a loop",
  async () => {
    const box = await sandbox({
      files: FILES,
      skills: SKILLS,
      config,
      extensions: [OTHER_EXTENSION],
      replies: [...attempt("one"), ...attempt("two"), "Stuck.", ...attempt("three"), "Still stuck.", "Filled."],
    });
    const session = await box.open({ args });
    await session.prompt("Mend the total");
    await session.prompt("/nudge");
    await session.prompt(INJECTED);

    const { requests } = box.model;
    expect(transcript(requests.at(-1))).toEqual(
      expect.arrayContaining([`user: ${INJECTED} now`, `user: ${INJECTED} next`]),
    );
    expect(newNotes(requests)).toEqual([
      ...[[], [], [], [], [], [], []],
      note(/loop.*failed 3 times/),
      note(/"pdf-forms" skill/),
    ]);
    expect(cardsIn(box)).toEqual([]);
  },
);
