import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { sandbox } from "../../../support/real-host.ts";
import { newNotes } from "../../../support/requests.ts";
import { writeFiles } from "../../../support/sandbox.ts";
import { configFor, judgeServer, SKILLS } from "../../../support/scenario.ts";

const RELOADER = `export default (pi) => pi.registerCommand("again", { handler: (_, ctx) => ctx.reload() });`;
/** Stands in for the network: nothing but the scripted model is reached, and any other attempt is reported. */
const FETCH_WATCHER = `export default () => {
  const fetch = globalThis.fetch;
  globalThis.fetch = (input, init) => {
    const url = String(input.url ?? input);
    if (url.endsWith("/chat/completions")) return fetch(input, init);
    console.error("Fetched " + url);
    return Promise.reject(new Error("offline"));
  };
};`;

test("a first run fetches nothing, a reload applies a changed config, and consent is asked in a dialog", async () => {
  const box = await sandbox({ skills: SKILLS, extensions: [RELOADER, FETCH_WATCHER], replies: ["Done."] });
  const session = await box.open();
  const ours = () => session.notifications.filter(({ message }) => /jev/i.test(message));
  await session.prompt("Fill in and flatten this PDF form");
  expect(ours()).toEqual([{ level: "info", message: expect.stringContaining("TYPESAFE_API_KEY") }]);
  expect(newNotes(box.model.requests)).toEqual([[expect.stringContaining("pdf-forms")]]);
  expect(session.stderr).not.toContain("Fetched");

  writeFileSync(join(box.home, ".omo/jev-plugin.jsonc"), JSON.stringify({ mood: 1, display: { startup: false } }));
  await session.command("/again");
  expect(ours().slice(1)).toEqual([{ level: "warning", message: expect.stringMatching(/jev-plugin\.jsonc:1.*mood/) }]);

  writeFiles(box.project, { ".omo/jev-plugin.jsonc": { includeToolOutput: true } });
  session.confirms = true;
  expect(await session.command("/jev trust")).toEqual([expect.stringContaining("Allowed")]);
  expect(session.dialogs.map(({ message }) => message)).toEqual([expect.stringContaining("includeToolOutput")]);
});

test("the host's exit waits for the last entries, and prints no routine card", async () => {
  const judge = await judgeServer(() => ({ fail: "hang" }));
  const box = await sandbox({ config: configFor(judge, { mode: "shadow" }) });
  box.model.script({ text: "Done.", until: vi.waitFor(() => expect(judge.requests).toHaveLength(1), 30_000) });
  const { stderr } = await box.run("Mend the total");
  expect(box.saved("jev:usage")).toMatchObject([{ session: { requests: 1, failed: 1, estimatedCost: 0 } }]);
  expect(box.saved("jev:feedback")).toMatchObject([{ turnIndex: 0, followed: false }]);
  expect(stderr).not.toMatch(/Jev shadow|Jev usage/);
});
