import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { objectToGods } from "../../../features/review/reviews.ts";
import { isOmp } from "../../../support/host.ts";
import { sandbox } from "../../../support/real-host.ts";
import { transcript } from "../../../support/requests.ts";
import { call } from "../../../support/scripted-model.ts";

const write = (path, content) => call("write", { path, content });
const soon = (read) => expect.poll(read, { timeout: 10_000, interval: 10 });

test("a revert by dialog, by keyword or by command moves in the host's session, also to a prompt typed in mid-run", async () => {
  const box = await sandbox({
    config: { mode: "off", aasm: { mode: "active" } },
    files: { "app.js": "old" },
    replies: [write("app.js", "one"), "Built the first."],
  });
  box.model.answerSide = objectToGods;
  const read = (name) => readFileSync(join(box.project, name), "utf8");
  const session = await box.open();
  const shown = () => session.notifications.map(({ message }) => message).join("\n");
  const lastRequest = () => transcript(box.model.requests.at(-1)).join("\n");
  const offers = () => shown().match(/The review objects|\/jev review revert rewinds/g);

  await session.prompt("One GOD class");
  await soon(offers).toHaveLength(1);
  // omp gets no dialog, as it cannot run the command that an answer needs.
  if (isOmp) await session.command("/jev review revert");
  else {
    await soon(() => session.menus).toHaveLength(1);
    session.menus[0].pick(session.menus[0].options[1]);
  }
  await soon(shown).toContain("Reverted the reply");
  expect(read("app.js")).toBe("old");
  await session.command("/jev review undo");
  expect(read("app.js")).toBe("one");

  const steered = box.model.received(3).then(() => session.steer("Now a GOD object"));
  box.model.script({ calls: [write("good.js", "good")], until: steered }, write("app.js", "two"), "Built the second.");
  await session.prompt("Add a helper");
  expect(lastRequest()).toContain("Built the first.");
  await soon(offers).toHaveLength(2);
  await session.command(isOmp ? "/jev review revert" : "되돌리기");
  await soon(() => shown().match(/Reverted the reply/g)).toHaveLength(2);
  expect(["app.js", "good.js"].map(read)).toEqual(["one", "good"]);
  await session.prompt("Go on");
  expect(lastRequest()).toContain("Add a helper");
  expect(lastRequest()).not.toMatch(/GOD object|Built the second|되돌리기/);

  await session.send("new_session");
  expect((await session.command("/aasm-review")).join()).toContain("god object: 1 prompt");
  expect(shown()).not.toContain("internal error");
});
