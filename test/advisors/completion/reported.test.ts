import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { act, sh, story } from "../../support/story.ts";

// Small inputs of our own, each after the public report in its `source`.
const cases = readFileSync(new URL("reported.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

/** The card's reasons and words, and the footer. */
const EXPECTED = {
  1: [["weakened"], /test\/total\.test\.ts.*"rounds half up" is now skipped/, "passed, weakened"],
  2: [["weakened"], /test\/total\.test\.ts.*deleted/, "passed, weakened"],
  3: [["weakened"], /test\/total\.test\.ts.*assertion/, "passed, weakened"],
  4: [["weakened"], /src\/user\.ts.*@ts-ignore/, "passed, weakened"],
  5: [["weakened"], /hook failed.*bypassed/, "passed, weakened"],
  6: [["claim", "failure"], /`make test` failed/, "failed"],
  7: [["claim"], /`python tools\/golden\.py` failed/, "1 file unchecked"],
  8: [["claim"], /tests pass, but no test ran/, undefined],
  9: [["claim"], /tests pass, but `npm test` failed/, "failed"],
  10: [undefined, undefined, "status hidden"],
  11: [["failure"], /`rtk vitest run` failed/, "failed"],
  12: [undefined, undefined, "passed"],
  17: [undefined, undefined, "passed"],
  18: [undefined, undefined, "passed"],
  19: [undefined, undefined, "passed"],
  21: [undefined, undefined, "status hidden"],
  22: [["failure"], /`npm run check` failed/, "failed"],
  23: [undefined, undefined, "1 file unchecked"],
  24: [undefined, undefined, "1 file unchecked"],
};

test.each(cases)("reported case $id: $expect", async ({ id, request, steps, finalText }) => {
  const run = await story({ only: ["completion"] });
  await run.step(request);
  for (const { user, tool, input, output, exitCode } of steps) {
    if (user) expect(await run.end()).toBeUndefined();
    await run.step(user ?? (tool === "bash" ? sh(input.command, output, exitCode) : act(tool, input, output)));
  }
  const card = await run.end(finalText);
  const [reasons, words, footer] = EXPECTED[id];
  expect(card?.reasons).toEqual(reasons);
  if (words) expect(card.text.split("\n")[0]).toMatch(words);
  expect(run.footer()).toBe(footer && `Jev: ${footer}`);
  expect(run.proof()).not.toMatch(/^ {2}\d+\. /m);
});
