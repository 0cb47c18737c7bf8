import { expect, test, vi } from "vitest";
import { fake, LOOP, shell } from "../../support/fake-harness.ts";
import { assertEachExtendsTheLast, newNotes } from "../../support/requests.ts";
import { agreeable, configFor, FILES, judgeServer, SKILLS } from "../../support/scenario.ts";

test.each([
  ["hanging", { fail: "hang" }, /did not answer within 200 ms/],
  ["failing", { status: 500 }, /The judge at/],
  ["garbled", { body: "<html>Sign in to the network</html>" }, /The judge at/],
])("a %s judge costs one warning, and the rules still speak", async (_, reply, warning) => {
  const judge = await judgeServer(() => reply);
  const box = fake({
    skills: SKILLS,
    files: FILES,
    config: configFor(judge, { limits: { timeoutMs: 200 }, display: { startup: false } }),
    replies: ["One.", "Two.", ...LOOP, "Done."],
  });
  const { answer, shown } = await box.run(["Say one", "Say two", "Mend the total"]);

  expect(answer).toBe("Done.");
  expect(box.model.requests).toHaveLength(LOOP.length + 3);
  expect(newNotes(box.model.requests).at(-1)).toEqual([expect.stringContaining("loop")]);
  expect(shown.match(/^Jev.*/gm)).toEqual([
    expect.stringMatching(warning),
    "Jev: `npm test` failed, and the reply does not say so.",
  ]);
  expect(judge.requests.length).toBeGreaterThan(0);
  assertEachExtendsTheLast(box.model.requests);
});

test("a late answer is used at the next request, and the connection is kept warm meanwhile", async () => {
  const judge = await judgeServer(async (request) => {
    await box.model.received(1);
    return agreeable(request);
  });
  const box = fake({
    skills: SKILLS,
    config: configFor(judge, { limits: { timeoutMs: 100 }, display: { decisions: true } }),
  });
  const session = await box.open();
  const isAnsweredAndWarm = () => {
    expect(session.notifications).toContainEqual({ level: "info", message: expect.stringMatching(/^Jev: skill pdf/) });
    expect(judge.pings).not.toEqual([]);
  };
  const answered = vi.waitFor(isAnsweredAndWarm, 20_000);
  box.model.script({ calls: [shell("true")], until: answered }, "Done.");
  await Promise.all([session.prompt("Use pdf-forms here"), answered]);

  expect(newNotes(box.model.requests)).toEqual([[], [expect.stringContaining("pdf-forms")]]);
  assertEachExtendsTheLast(box.model.requests);
});
