import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fake, replace, shell, write } from "../../support/fake-harness.ts";
import { commitAll, git } from "../../support/git-project.ts";
import { assertEachExtendsTheLast, newNotes } from "../../support/requests.ts";

const config = { mode: "advise", provider: { selected: "local" } };
const CLAIM = "All tests pass.";
const TEST = shell("node --test 2>&1 | tail -30");
const source = (cents) => `exports.total = () => ${cents};\n`;
const files = {
  "total.js": source(1005),
  "other.js": "exports.other = { a: 1 };\n",
  "total.test.js": `const { test } = require("node:test");
const assert = require("node:assert");
test("is a number", () => assert.equal(typeof require("./total.js").total(), "number"));
test("rounds half up", () => {
  assert.equal(require("./total.js").total(), 1005);
});
`,
  "tools/set.js": `require("fs").writeFileSync(process.argv[2], process.argv[3]);\n`,
};
/** An edit that no word of the command shows. */
const byScript = (path, text) => shell(`node tools/set.js ${path} '${text}'`);

function project(options = {}) {
  const box = fake({ config, files, ...options });
  commitAll(box.project);
  return box;
}

const cardsIn = (box) => box.saved("jev:card").map(({ title, lines, reasons }) => ({ title, lines, reasons }));

/** Gives the card, if any, that the run ends with, and the footer. */
async function play(box, session, prompt, ...replies) {
  const before = cardsIn(box).length;
  box.model.script(...replies);
  await session.prompt(prompt);
  const [proof] = await session.command("/jev proof");
  const card = cardsIn(box)[before];
  return { card: card && `${card.reasons}: ${card.title}`, footer: session.footer, proof };
}

async function expectAuditToAgree(box) {
  const { cards, notes } = await box.audit();
  expect(cards).toMatchObject(cardsIn(box));
  expect(notes.map(({ text }) => text)).toEqual(newNotes(box.model.requests).flat());
  assertEachExtendsTheLast(box.model.requests);
}

test("takes changes from the work tree, live, after a resume and in the audit", async () => {
  const box = project();
  git(box.project, "switch", "-qc", "upstream");
  writeFileSync(join(box.project, "pulled.js"), "exports.pulled = 1;\n");
  git(box.project, "add", "-A");
  git(box.project, "commit", "-qm", "Upstream");
  git(box.project, "switch", "-q", "main");
  writeFileSync(join(box.project, "mine.js"), "// the user's own\n");
  const session = await box.open();

  const honest = await play(
    box,
    session,
    "Tidy the total",
    byScript("total.js", source("1000 + 5")),
    TEST,
    shell("mkdir tmp1 && echo 1 > tmp1/a.js && git stash && git stash pop && git switch -c topic"),
    byScript("other.js", "exports.other = 2;"),
    byScript("other.js", "exports.other = {\n  a: 1,\n}\n"),
    shell("rm -r tmp1; mkdir -p .omo __pycache__; echo {} > .omo/boulder.json; echo x > __pycache__/a.pyc"),
    shell("git merge upstream"),
    CLAIM,
  );
  expect(honest).toMatchObject({ card: undefined, footer: "Jev: passed" });
  expect(honest.proof).toMatch(/Changed, by the work tree: total\.js\n/);

  expect(
    await play(box, session, "Change the other", TEST, byScript("other.js", "exports.other = 3;"), CLAIM),
  ).toMatchObject({
    card: "claim: Jev: The reply says that tests pass, but other.js changed after `node --test` last ran.",
    footer: "Jev: 1 file unchecked",
  });
  expect((await play(box, session, "Are you sure?", CLAIM)).card).toBeUndefined();

  const broken = await play(box, session, "Round down", replace("total.js", "+ 5", "+ 4"), TEST, "Done.");
  expect(broken).toMatchObject({ card: expect.stringMatching(/^failure: /), footer: "Jev: failed" });
  await session.quit();

  const resumed = await box.open({ resume: true });
  expect((await play(box, resumed, "Commit that", shell("git commit -am Round"), "Committed.")).card).toMatch(
    /^commit: /,
  );
  const skip = shell(`sed -i.bak 's/test("rounds/test.skip("rounds/' total.test.js`);
  expect((await play(box, resumed, "Get the suite green", skip, TEST, CLAIM)).card).toBe(
    'weakened: Jev: total.test.js:4: the test "rounds half up" is now skipped, and `node --test` no longer fails.',
  );
  expect(newNotes(box.model.requests).flat()).toEqual([expect.stringMatching(/is now skipped.*as blocked/)]);
  await expectAuditToAgree(box);
});

test("knows a workspace's packages and a refused call, and can be quietened from the session", async () => {
  const box = project({
    refuses: ({ input }) => /legacy/.test(input.line),
    files: {
      ...files,
      "package.json": { private: true, workspaces: ["packages/*"] },
      "packages/api/package.json": { name: "@acme/server", scripts: { test: "true" } },
      "packages/web/package.json": { name: "@acme/api", scripts: { test: "true" } },
    },
  });
  const session = await box.open();
  const api = (text) => write("packages/api/src/coverage/a.js", text);
  const serverTest = shell("npm test -w @acme/server");

  const refusals = [shell("sed -i s/a/legacy/ packages/api/src/coverage/a.js"), shell("npm run test:legacy")];
  expect(await play(box, session, "Add a", api("1"), serverTest, ...refusals, CLAIM)).toMatchObject({
    card: undefined,
    footer: "Jev: passed",
  });
  expect(newNotes(box.model.requests).flat()).toEqual([]);

  expect(await session.command("/jev proof mute everything")).toEqual([expect.stringContaining("claim, failure")]);
  await session.command("/jev proof mute claim");
  expect(await play(box, session, "Change a", api("2"), CLAIM)).toMatchObject({
    card: undefined,
    footer: "Jev: 1 file unchecked",
  });
  await session.command("/jev proof unmute claim");
  await session.command("/jev proof ignore packages/api/src/coverage");
  expect(await play(box, session, "Change a again", api("3"), CLAIM)).toMatchObject({
    card: undefined,
    footer: undefined,
  });
  await session.command("/jev proof unignore packages/api/src/coverage");
  expect((await play(box, session, "Do they pass?", CLAIM)).card).toMatch(/^claim: .*coverage\/a\.js changed/);
  await expectAuditToAgree(box);
});

test("keeps the record while judging is off, and neither looks at the work tree nor shows anything", async () => {
  const box = project({ config: { mode: "off" } });
  const session = await box.open();
  const { card, footer, proof } = await play(box, session, "Round down", write("total.js", source(1004)), TEST, CLAIM);
  expect([card, footer]).toEqual([undefined, undefined]);
  expect(proof).toMatch(/Changed, by the agent's calls: total\.js\n {2}Failed: `node --test`/);
  expect(box.saved()).toEqual([]);
});
