import { expect, test } from "vitest";
import { jev } from "../../../support/cli.ts";
import { commitAll } from "../../../support/git-project.ts";
import { sandbox } from "../../../support/real-host.ts";
import { assertEachExtendsTheLast, newNotes, transcript } from "../../../support/requests.ts";
import { FILES } from "../../../support/scenario.ts";
import { bash } from "../../../support/scripted-model.ts";

const GUARD = `export default (pi) => pi.on("tool_call", ({ input }) => /legacy/.test(input.command) ? { block: true, reason: "Not now." } : undefined);`;
const CLAIM = "All tests pass.";
/** An edit that no word of the command shows. */
const byScript = (text) => bash(`sh set.sh ${text}`);

test("the work tree's changes, another extension's refusals and a rerun reach the footer, a resume and the audit", async () => {
  const box = await sandbox({
    config: { mode: "advise", provider: { selected: "local" } },
    extensions: [GUARD],
    files: { ...FILES, "set.sh": "echo \"exports.total = '$1';\" > total.js" },
  });
  commitAll(box.project);
  let session = await box.open();
  const footerAfter = async (prompt, ...replies) => {
    box.model.script(...replies);
    await session.prompt(prompt);
    await session.command("/jev proof");
    return session.footer;
  };

  const refused = [bash("sed -i s/a/legacy/ total.js"), bash("npm run test:legacy")];
  expect(await footerAfter("Mend the total", byScript("fixed"), bash("npm test"), ...refused, CLAIM)).toBe(
    "Jev: passed",
  );
  expect([box.saved("jev:card"), newNotes(box.model.requests).flat()]).toEqual([[], []]);
  expect(await footerAfter("Round it", bash("npm test"), byScript("wrong"), CLAIM)).toBe("Jev: 1 file unchecked");
  await session.quit();

  session = await box.open({ resume: true });
  expect(session.footer).toBe("Jev: 1 file unchecked");
  await footerAfter("Are you sure?", CLAIM);
  assertEachExtendsTheLast(box.model.requests);
  session.confirms = true;
  expect(await footerAfter("/jev verify", CLAIM)).toBe("Jev: failed");
  expect(JSON.stringify(session.events)).toContain("stops it");
  expect(transcript(box.model.requests.at(-1)).join("\n")).toMatch(/\/jev verify.*npm test.*total is wrong/s);

  const shown = box.saved("jev:card").map(({ title, lines, reasons }) => ({ title, lines, reasons }));
  expect(shown.map(({ title }) => title)).toEqual([
    expect.stringContaining("total.js changed after"),
    expect.stringMatching(/says that tests pass.*failed/),
  ]);
  const { stdout } = await jev(["audit", box.sessionFile(), "--json"], { cwd: box.project, home: box.home });
  expect(JSON.parse(stdout).cards).toMatchObject(shown);
  expect(JSON.parse(stdout).notes.map(({ text }) => text)).toEqual(newNotes(box.model.requests).flat());
});
