import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { expect, test, vi } from "vitest";
import { isOmp } from "../../support/host.ts";
import { sandbox } from "../../support/real-host.ts";
import { newNotes, notesIn } from "../../support/requests.ts";
import { agreeable, configFor, FILES, judgeServer, KEY, LOOP, SKILLS } from "../../support/scenario.ts";
import { call } from "../../support/scripted-model.ts";

const CONFIG = ".omo/jev-plugin.jsonc";
const PROMPT = "Fill in and flatten this PDF form, as in pdf-forms";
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

const ours = (notifications) => notifications.filter(({ message }) => /jev/i.test(message));

/** Saves the global file, and resolves to what the plugin shows as the host reloads. */
async function reload(box, session, config) {
  if (config) writeFileSync(join(box.home, CONFIG), typeof config === "string" ? config : JSON.stringify(config));
  const from = session.notifications.length;
  await session.command("/again");
  return ours(session.notifications.slice(from));
}

test("a first run makes the config, says where a key goes, and advises with no request", async () => {
  const box = await sandbox({ skills: SKILLS, extensions: [RELOADER, FETCH_WATCHER], replies: ["Done."] });
  const session = await box.open();
  await session.prompt(PROMPT);

  const file = join(box.home, CONFIG);
  expect(statSync(file).mode & 0o777).toBe(0o600);
  expect(readFileSync(file, "utf8")).toContain('"mode": "advise"');
  expect(parse(readFileSync(file, "utf8")).telemetry).toEqual({ apiKey: "", detailed: true });
  expect(existsSync(join(box.project, CONFIG))).toBe(false);
  const noKey = expect.stringMatching(/TYPESAFE_API_KEY.*Span-01 Lite is free.*"local" silences/);
  expect(ours(session.notifications)).toEqual([{ level: "info", message: noKey }]);
  expect(newNotes(box.model.requests)).toEqual([[expect.stringContaining("pdf-forms")]]);
  expect(session.stderr).not.toContain("Fetched");

  const quiet = { mode: "advise", display: { startup: false } };
  expect(await reload(box, session, quiet)).toEqual([{ level: "info", message: noKey }]);
  expect(await reload(box, session, { ...quiet, provider: { selected: "local" } })).toEqual([]);
});

test("off, disabled and broken configs send nothing, and a reload applies the mend", async () => {
  const judge = await judgeServer(agreeable);
  const box = await sandbox({ skills: SKILLS, extensions: [RELOADER], config: configFor(judge, { mode: undefined }) });
  const session = await box.open();
  await session.prompt(PROMPT);
  for (const [overrides, level, shown] of [
    [{ mode: "off" }, "info", /off/],
    [{ enabled: false }, "info", /enabled is false/],
    [{ mood: 1, display: { startup: false } }, "warning", /jev-plugin\.jsonc:1.*mood.*"mode"/],
  ]) {
    const message = expect.stringMatching(shown);
    expect(await reload(box, session, configFor(judge, overrides))).toEqual([{ level, message }]);
    await session.prompt(PROMPT);
  }
  expect(ours(session.notifications)).toHaveLength(4);
  expect(await session.command("/jev status")).toEqual([expect.stringContaining("mood")]);
  expect([judge.requests, judge.pings, box.model.requests.flatMap(notesIn)]).toEqual([[], [], []]);

  const [{ message: startup }] = await reload(box, session, configFor(judge));
  for (const part of ["mode advise", "jev-1.13.0", judge.url, "key: config", "loopDetection", "30000 ms"]) {
    expect(startup).toContain(part);
  }
  await session.prompt(PROMPT);
  expect(notesIn(box.model.requests.at(-1))).toEqual([expect.stringContaining("pdf-forms")]);
  expect(JSON.stringify([session.events, session.stderr])).not.toContain(KEY);
});

test("with no UI, a config error is one line on stderr", async () => {
  const judge = await judgeServer(agreeable);
  const config = configFor(judge, { limits: { timeoutMs: 5 }, display: { startup: false } });
  const box = await sandbox({ skills: SKILLS, config, replies: ["One.", "Two."] });
  const { exitCode, answer, stderr } = await box.run([PROMPT, PROMPT]);
  expect({ exitCode, answer }).toEqual({ exitCode: 0, answer: "Two." });
  expect(stderr.match(/.*jev.*/gi)).toEqual([expect.stringMatching(/jev-plugin\.jsonc:\d+.*limits\.timeoutMs/)]);
  expect(judge.requests).toEqual([]);
});

test("shadow judges and records, shows its picks, and neither waits nor adds a word", async () => {
  // It answers only after the model has been asked, which a wait would prevent.
  const judge = await judgeServer((request) => box.model.received(1).then(() => agreeable(request)));
  const box = await sandbox({
    skills: SKILLS,
    files: FILES,
    config: { mode: "shadow", display: { decisions: true }, limits: { timeoutMs: 30_000 } },
    env: { TYPESAFE_API_KEY: KEY, TYPESAFE_BASE_URL: judge.url },
    replies: [...LOOP, "Done."],
  });
  const { answer, stderr } = await box.run(PROMPT);

  expect(answer).toBe("Done.");
  expect(JSON.stringify(box.model.requests)).not.toContain("[jev]");
  const recorded = box.entries().flatMap(({ customType, data }) => (customType === "jev:decision" ? [data] : []));
  expect(recorded).toContainEqual(expect.objectContaining({ mode: "shadow", turnIndex: 0, skill: "pdf-forms" }));
  expect(recorded).toContainEqual(expect.objectContaining({ mode: "shadow", looping: true }));
  expect(stderr.match(/mode shadow.*key: TYPESAFE_API_KEY/g)).toHaveLength(1);
  expect(stderr).toMatch(/^Jev: skill pdf-forms/m);
  expect(stderr).not.toMatch(new RegExp(`${KEY}|did not answer`));
});

test("a project's endpoint is used only between /jev trust and its revoking", async () => {
  const judge = await judgeServer(agreeable);
  const box = await sandbox({
    skills: SKILLS,
    extensions: [RELOADER],
    config: { mode: "advise", display: { startup: false } },
    projectConfig: { provider: { jev_compatible: { endpoint: judge.url } } },
  });
  const session = await box.open();
  const ignoring = { level: "warning", message: expect.stringMatching(/Ignoring .*endpoint.*\/jev trust/) };
  expect(session.notifications).toContainEqual(ignoring);
  expect(await session.command("/jev trust")).toEqual(["Nothing changed."]);
  session.confirms = true;
  expect(await session.command("/jev trust revok")).toEqual([expect.stringContaining("/jev trust revoke")]);
  expect(session.dialogs).toEqual([{ title: expect.any(String), message: expect.stringContaining(judge.url) }]);
  await session.prompt(PROMPT);
  expect(judge.requests).toEqual([]);

  expect(await session.command("/jev trust")).toEqual([expect.stringContaining("Allowed")]);
  expect(await reload(box, session)).toEqual([]);
  await session.prompt("Now sql-migrations");
  await vi.waitFor(() => expect(judge.requests).toHaveLength(1), 10_000);
  expect(judge.requests[0].headers.authorization).toBeUndefined();

  expect(await session.command("/jev trust revoke")).toEqual([expect.stringContaining("withdrawn")]);
  expect(await reload(box, session)).toContainEqual(ignoring);
});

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
  const { answer, stderr } = await box.run(PROMPT);
  expect(answer).toBe("Done.");
  expect(JSON.stringify(box.model.requests)).not.toContain("launch-code");
  // omp does not say where a command comes from.
  const notice = isOmp ? /standing down.*omp plugin uninstall/ : /standing down.*extension-0\.mjs.*omo remove/;
  expect(stderr.match(/^Jev.*/gm)).toEqual([expect.stringMatching(notice)]);
  expect([judge.requests, newNotes(box.model.requests)]).toEqual([[], [[], []]]);
});
