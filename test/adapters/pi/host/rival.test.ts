import { expect, test } from "vitest";
import { CHECKOUT, isOmp } from "../../../support/host.ts";
import { sandbox } from "../../../support/real-host.ts";
import { newNotes } from "../../../support/requests.ts";
import { agreeable, configFor, judgeServer, SKILLS } from "../../../support/scenario.ts";
import { call } from "../../../support/scripted-model.ts";

test("stops judging beside the earlier plugin, and keeps presets and bans", async () => {
  const judge = await judgeServer(agreeable);
  const box = await sandbox({
    skills: SKILLS,
    config: configFor(judge),
    extensions: [`export default (pi) => pi.registerCommand("jev-shadow-report", { handler: async () => {} });`],
    files: {
      ".contexty/bans.json": { bans: ["a"] },
      ".contexty/permissions.json": { presets: [{ name: "p", folderPermissions: [{ path: "b", access: "denied" }] }] },
      a: "launch-code",
      b: "launch-code",
    },
    replies: [[call("read", { path: "a" }), call("read", { path: "b" })], "Done."],
  });
  const { answer, stderr } = await box.run("Fill in and flatten this PDF form, as in pdf-forms");
  expect(answer).toBe("Done.");
  expect(JSON.stringify(box.model.requests)).not.toContain("launch-code");
  // omp does not say where a command comes from.
  const notice = isOmp ? /standing down.*omp plugin uninstall/ : /standing down.*extension-0\.mjs.*omo remove/;
  expect(stderr.match(/^Jev.*/gm)).toEqual([expect.stringMatching(notice)]);
  expect([judge.requests, newNotes(box.model.requests)]).toEqual([[], [[], []]]);
});

test("our own /jev-shadow-report does not hide an earlier plugin that loaded first", async () => {
  const earlier = `export default (pi) => pi.registerCommand("jev-shadow-report", { handler: async () => {} });`;
  const box = await sandbox({ plugin: false, extensions: [earlier], replies: ["Done."] });
  expect((await box.run("Hello", { args: ["-e", CHECKOUT] })).stderr).toContain("Jev is standing down");
});
