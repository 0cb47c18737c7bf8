import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fake, shell, write } from "../../support/fake-harness.ts";
import { commitAll } from "../../support/git-project.ts";
import { transcript } from "../../support/requests.ts";
import { configFor, judgeServer } from "../../support/scenario.ts";
import { call } from "../../support/scripted-model.ts";
import { objectToGods } from "./reviews.ts";

const soon = (read) => expect.poll(read, { timeout: 10_000, interval: 10 });
const BILLING = "export const bill = (order) => order.total * 1.1;\n";

function viewOf(box) {
  const copies = join(box.home, ".cache/omo-jev-plugin/revert");
  return {
    read: (name) => (existsSync(join(box.project, name)) ? readFileSync(join(box.project, name), "utf8") : undefined),
    copies: () => (existsSync(copies) ? readdirSync(copies) : []),
    lastRequest: () => transcript(box.model.requests.at(-1)).join("\n"),
  };
}

test("passive costs nothing; active reviews by the model, reverts by dialog or keyword, and undoes", async () => {
  const box = fake({
    config: '{\n  // mine\n  "mode": "off"\n}\n',
    files: { "app.js": "old app", "mine.js": "old", "NOTES.md": "notes" },
    replies: [write("first.js", "1"), "Done."],
  });
  commitAll(box.project);
  writeFileSync(join(box.project, "billing.js"), BILLING);
  box.model.answerSide = objectToGods;
  const { read, copies, lastRequest } = viewOf(box);
  const session = await box.open();
  const { shown } = session;
  await session.prompt("A GOD class while passive");
  expect([box.model.sideRequests, copies()]).toEqual([[], []]);
  expect(JSON.stringify(box.model.requests[0].tools)).not.toContain("aasm");
  expect(await session.command("/agent-active")).toEqual([expect.stringMatching(/is on.*\nSaved in/)]);
  expect(readFileSync(join(box.home, ".omo/jev-plugin.jsonc"), "utf8")).toMatch(/\/\/ mine.*"mode": "active"/s);

  const edits = [write("app.js", "new"), write("mine.js", "new"), write("lib/deep/god.js", BILLING)];
  const hidden = shell(`sh -c "$(echo mv NOTES.md MOVED.md)"`);
  box.model.script(edits, shell("echo x > log.txt; rm billing.js"), hidden, "Built the first.");
  await session.prompt("One GOD class for everything");
  await soon(() => session.menus).toHaveLength(1);
  expect(shown()).toContain("Critical: god object. It does everything.\nFix: Split it.");
  writeFileSync(join(box.project, "mine.js"), "mine");
  session.menus[0].pick(session.menus[0].options[1]);
  await soon(shown).toContain("Reverted the reply");
  expect(["app.js", "mine.js", "first.js"].map(read)).toEqual(["old app", "mine", "1"]);
  expect(["lib", "log.txt", "MOVED.md"].map(read)).toEqual([undefined, undefined, undefined]);
  expect(["billing.js", "NOTES.md"].map(read)).toEqual([BILLING, "notes"]);
  expect(shown()).toContain("mine.js (changed since)");

  await session.command("/jev review undo");
  expect(["app.js", "mine.js", "lib/deep/god.js"].map(read)).toEqual(["new", "mine", BILLING]);
  expect(["billing.js", "MOVED.md"].map(read)).toEqual([undefined, "notes"]);

  box.model.script(write("app.js", "newer"), "Built the second.");
  await session.prompt("GOD 클래스 하나로 만들어 줘");
  expect(lastRequest()).toContain("Built the first.");
  await soon(() => session.menus).toHaveLength(2);
  await session.command("되돌리기");
  await soon(() => shown().match(/Reverted the reply/g)).toHaveLength(2);
  expect(read("app.js")).toBe("new");

  box.model.script(write("app.js", "kept"), "Built the third.", "Nothing special.");
  await session.prompt("The GOD class again");
  expect(lastRequest()).not.toMatch(/클래스|Built the second|되돌리기/);
  await soon(() => session.menus).toHaveLength(3);
  session.menus[2].pick();
  expect(await session.command("유지")).toEqual(["Kept the reply."]);
  await session.prompt("revert");
  expect([read("app.js"), transcript(box.model.requests.at(-1)).at(-1)]).toEqual(["kept", "user: revert"]);
  expect((await session.command("/jev review revert")).join()).toContain("no reply to revert");

  const report = (await session.command("/aasm-review")).join("\n");
  expect(report).toContain("last 4 prompts: 4 reviewed, 3 with findings.\ngod object: 3 prompts (3 Critical)");
});

test("the judge's review may come late, covers mid-run prompts, and a revert outlives the process", async () => {
  let held = hold();
  const judge = await judgeServer(async ({ body }) => {
    if (!JSON.stringify(body.state).includes("GOD")) return {};
    await held.promise;
    return { answers: { architecture_god_object: 0.8 } };
  });
  const box = fake({
    config: configFor(judge, { mode: "off", aasm: { mode: "active" }, redactValues: ["sesame"] }),
    files: { "app.js": "old" },
    replies: [write("app.js", "one"), "First.", "Second."],
  });
  const { read, copies, lastRequest } = viewOf(box);
  const session = await box.open();
  const { shown } = session;
  await session.prompt("A GOD class, open sesame");
  expect(copies()).toHaveLength(1);
  await session.prompt("Fix a typo");
  held.resolve();
  await soon(shown).toContain("Warning: god object.\nFix: Split it into parts");
  await soon(copies).toEqual([]);
  expect(session.menus).toEqual([]);
  expect(Object.keys(judge.requests[0].body.questions)).toHaveLength(5);
  expect(JSON.stringify([judge.requests, box.model.sideRequests])).not.toContain("sesame");

  held = hold();
  const typed = hold();
  box.model.script({ calls: [write("good.js", "good")], until: typed.promise }, write("app.js", "two"), "Third.");
  const run = session.prompt("Add a helper");
  await box.model.received(4);
  session.steer("Now a GOD class");
  typed.resolve();
  await run;
  expect(session.menus).toEqual([]);
  held.resolve();
  await soon(shown).toMatch(/The review objects/);
  await session.command("revert");
  await soon(shown).toContain("Reverted the reply");
  expect(["app.js", "good.js"].map(read)).toEqual(["one", "good"]);
  expect((await session.command("/jev report")).join()).toContain("architectureReview");
  await session.quit();

  // As a kill would leave it: saved, but with a file still to restore.
  const record = join(
    box.home,
    ".cache/omo-jev-plugin/revert",
    copies().find((name) => name.endsWith(".json")),
  );
  writeFileSync(record, readFileSync(record, "utf8").replace('"finished":true', '"finished":false'));
  writeFileSync(join(box.project, "app.js"), "two");
  const resumed = await box.open({ resume: true });
  expect(resumed.shown()).toContain("A revert was cut short");
  await resumed.command("/jev review revert");
  expect(read("app.js")).toBe("one");
  await resumed.command("/jev review undo");
  expect([read("app.js"), copies()]).toEqual(["two", []]);

  await resumed.newSession();
  box.model.script([call("aasm", { mode: "review" }), call("aasm", { mode: "passive" })], "Told you.");
  await resumed.prompt("What keeps going wrong?");
  expect(lastRequest()).toContain("god object: 2 prompts (2 Warning)");
  expect(lastRequest()).toContain("The user has not agreed");
});

test("a subagent's prompts are not reviewed", async () => {
  const box = fake({
    config: { mode: "off", aasm: { mode: "active" } },
    harness: { subagent: "own process" },
    replies: [{ text: "Done.", delayMs: 100 }],
  });
  await box.run("One GOD class");
  expect(box.model.sideRequests).toEqual([]);
  expect(JSON.stringify(box.model.requests[0].tools)).not.toContain("aasm");
});

function hold() {
  let resolve = () => {};
  const promise = new Promise((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}
