import { expect, test, vi } from "vitest";
import { isOmp } from "../../../support/host.ts";
import { sandbox } from "../../../support/real-host.ts";
import { assertEachExtendsTheLast, newNotes } from "../../../support/requests.ts";
import { agreeable, configFor, FILES, judgeServer, LOOP, SKILLS } from "../../../support/scenario.ts";

test("a hanging judge costs one line on stderr, and holds up neither the run nor the host's exit", async () => {
  const judge = await judgeServer(() => ({ fail: "hang" }));
  const box = await sandbox({
    skills: SKILLS,
    files: FILES,
    config: configFor(judge, { limits: { timeoutMs: 200 }, display: { startup: false } }),
    replies: ["One.", "Two.", ...LOOP, "Done."],
  });
  const { exitCode, answer, stderr } = await box.run(["Say one", "Say two", "Mend the total"]);

  expect({ exitCode, answer }).toEqual({ exitCode: 0, answer: "Done." });
  expect(box.model.requests).toHaveLength(LOOP.length + 3);
  expect(newNotes(box.model.requests).at(-1)).toEqual([expect.stringContaining("loop")]);
  expect(stderr.match(/^Jev.*/gm)).toEqual([
    expect.stringMatching(/did not answer within 200 ms/),
    "Jev: `npm test` failed, and the reply does not say so.",
  ]);
  expect(judge.requests.length).toBeGreaterThan(0);
  assertEachExtendsTheLast(box.model.requests);
});

// omp tells an extension nothing of Esc.
test.skipIf(isOmp)("Esc ends a wait, with no warning and no note, and the next prompt is judged", async () => {
  const judge = await judgeServer((request) => (judge.requests.length === 1 ? { fail: "hang" } : agreeable(request)));
  const box = await sandbox({ skills: SKILLS, config: configFor(judge), replies: ["Done."] });
  const session = await box.open();
  const settled = vi.fn();
  void session.prompt("Use pdf-forms here").then(settled);
  await vi.waitFor(() => expect(judge.requests).toHaveLength(1), 20_000);
  void session.abort();
  // Far short of the 30 s that the wait would otherwise last.
  await vi.waitFor(() => expect(settled).toHaveBeenCalled(), 10_000);
  expect(box.model.requests).toEqual([]);

  await session.prompt("Now sql-migrations");
  expect(newNotes(box.model.requests)).toEqual([[expect.stringContaining("sql-migrations")]]);
  expect(session.notifications.filter(({ level }) => level !== "info")).toEqual([]);
});
