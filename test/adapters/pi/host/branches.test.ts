import { expect, test } from "vitest";
import { host, isOmp } from "../../../support/host.ts";
import { sandbox } from "../../../support/real-host.ts";
import { newNotes, notesIn } from "../../../support/requests.ts";
import { agreeable, configFor, edit, FILES, judgeServer, SKILLS } from "../../../support/scenario.ts";
import { call } from "../../../support/scripted-model.ts";

const COMMANDS = `export default (pi) => {
  pi.registerCommand("back", { handler: async (_, ctx) => {
    const prompt = ctx.sessionManager.getBranch().findLast((entry) => entry.message?.role === "user");
    await ctx.navigateTree(prompt.id, { summarize: false });
  } });
  pi.registerCommand("say", { handler: async (text) => void setTimeout(() => pi.sendUserMessage(text)) });
};`;

test("hints follow the branch and the person, and a new session starts afresh", async () => {
  const judge = await judgeServer(agreeable);
  const box = await sandbox({ skills: SKILLS, config: configFor(judge), extensions: [COMMANDS] });
  const session = await box.open();
  const notesAfter = (prompt) => session.prompt(prompt).then(() => notesIn(box.model.requests.at(-1)));
  const hint = [expect.stringContaining('"pdf-forms" skill')];

  // In RPC mode omp does not say who sent a message.
  if (!isOmp) expect(await notesAfter("/say Use release-notes")).toEqual([]);
  expect(judge.requests).toEqual([]);
  expect(await notesAfter("/skill:sql-migrations and then release-notes")).toEqual([]);
  expect(await notesAfter("Use pdf-forms here")).toEqual(hint);
  await session.command("/back");
  expect(await notesAfter("Look around")).toEqual([]);
  expect(await notesAfter("Use pdf-forms after all")).toEqual(hint);

  await session.send("new_session");
  expect(await notesAfter("Use pdf-forms anew")).toEqual(hint);
  const usage = session.notifications.flatMap(({ message }) => {
    const tokens = message.match(/^Jev usage: turn ([\d,]+) in.*session ([\d,]+) in/)?.slice(1);
    return tokens ? [tokens.map((text) => Number(text.replace(",", "")))] : [];
  });
  const [first, left, second, third, anew] = usage.map(([turn]) => turn);
  expect(usage.map(([, total]) => total)).toEqual([first, first + left, first + second, first + second + third, anew]);
  expect(session.notifications.filter(({ message }) => /^Jev(?! usage)/.test(message))).toEqual(
    Array(2).fill({ level: "info", message: expect.stringContaining("mode advise") }),
  );
  expect(judge.requests.map(({ raw }) => raw).join()).not.toContain("The steps of");
});

test.skipIf(host.name === "pi")("checks nested in a script are weighed like any other", async () => {
  const script = (command) =>
    call("eval", { language: "js", summary: "Test", code: `print(await tool.bash(${JSON.stringify({ command })}))` });
  const judge = await judgeServer(agreeable);
  const box = await sandbox({
    files: FILES,
    config: configFor(judge),
    replies: [edit("fixed"), script("npm test | tail -n 3"), script("npm test"), "Done."],
  });
  await box.run("Mend the total");
  expect(newNotes(box.model.requests).slice(2)).toEqual([
    [expect.stringContaining("not proof")],
    [expect.stringMatching(/evidence.*`npm test`/)],
  ]);
});

test.runIf(isOmp)("a check in omp's background proves nothing until it has ended well", async () => {
  const box = await sandbox({ files: FILES, config: configFor(await judgeServer(agreeable)) });
  const session = await box.open();
  const inBackground = call("bash", { command: "npm test", async: true });
  const cardsAfter = async (text) => {
    const count = box.model.requests.length + 4;
    box.model.script(edit(text), inBackground, "Waiting.", "All tests pass.");
    await session.prompt("Mend the total");
    await box.model.received(count);
    await expect.poll(async () => (await session.send("get_state")).isStreaming, { timeout: 10_000 }).toBe(false);
    return box.entries().flatMap(({ customType, data }) => (customType === "jev:card" ? data.title : []));
  };
  expect(await cardsAfter("wrong")).toEqual([expect.stringMatching(/npm test.*failed/)]);
  expect(await cardsAfter("fixed")).toHaveLength(1);
});
