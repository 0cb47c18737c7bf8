import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { expect, test, vi } from "vitest";
import { fake, LOOP } from "../../support/fake-harness.ts";
import { expectMode } from "../../support/platform.ts";
import { newNotes, notesIn } from "../../support/requests.ts";
import { agreeable, configFor, FILES, judgeServer, KEY, SKILLS } from "../../support/scenario.ts";

const CONFIG = ".omo/jev-plugin.jsonc";
const PROMPT = "Fill in and flatten this PDF form, as in pdf-forms";

const ours = (notifications) => notifications.filter(({ message }) => /jev/i.test(message));

/** Saves the global file, and resolves to what the plugin shows as it is reloaded. */
async function reload(box, session, config) {
  if (config) writeFileSync(join(box.home, CONFIG), typeof config === "string" ? config : JSON.stringify(config));
  return ours(await session.reload());
}

test("a first run makes the config, says once where a key goes, and advises with no request", async () => {
  const fetch = vi.spyOn(globalThis, "fetch").mockRejectedValue(new Error("offline"));
  const box = fake({ skills: SKILLS, replies: ["Done."] });
  const session = await box.open();
  await session.prompt(PROMPT);

  const file = join(box.home, CONFIG);
  expectMode(file, 0o600);
  expect(readFileSync(file, "utf8")).toContain('"mode": "advise"');
  expect(parse(readFileSync(file, "utf8")).telemetry).toEqual({ apiKey: "", detailed: true });
  expect(existsSync(join(box.project, CONFIG))).toBe(false);
  const notice = "Jev: mode advise · no key, using the embedded judge · /jev help";
  const [first, ...others] = ours(session.notifications);
  expect([first.level, others]).toEqual(["info", []]);
  expect(first.message.split("\n")).toEqual([notice, expect.stringMatching(/TYPESAFE_API_KEY.*Span-01 Lite is free/)]);
  expect(newNotes(box.model.requests)).toEqual([[expect.stringContaining("pdf-forms")]]);
  expect(fetch).not.toHaveBeenCalled();

  expect(await reload(box, session)).toEqual([{ level: "info", message: notice }]);
  const quiet = { mode: "advise", display: { startup: false } };
  expect(await reload(box, session, quiet)).toEqual([
    { level: "info", message: "Jev: no key, using the embedded judge" },
  ]);
  expect(await reload(box, session, { ...quiet, provider: { selected: "local" } })).toEqual([]);
});

test("off, disabled and broken configs send nothing, and a reload applies the mend", async () => {
  const judge = await judgeServer(agreeable);
  const box = fake({ skills: SKILLS, config: configFor(judge, { mode: undefined }) });
  const session = await box.open();
  await session.prompt(PROMPT);
  for (const [overrides, level, shown] of [
    [{ mode: "off" }, "info", /off/],
    [{ enabled: false }, "info", /"enabled" is false/],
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
  expect(startup).toBe(`Jev: mode advise · jev-1.13.0 at ${new URL(judge.url).host} · /jev help`);
  const [status] = await session.command("/jev status");
  for (const part of ["mode advise", "jev-1.13.0", judge.url, "key: config", "loopDetection", "30000 ms"]) {
    expect(status).toContain(part);
  }
  await session.prompt(PROMPT);
  expect(notesIn(box.model.requests.at(-1))).toEqual([expect.stringContaining("pdf-forms")]);
  expect(JSON.stringify([box.rows(), session.notifications])).not.toContain(KEY);
});

test("with no UI, a config error is one line", async () => {
  const judge = await judgeServer(agreeable);
  const config = configFor(judge, { limits: { timeoutMs: 5 }, display: { startup: false } });
  const box = fake({ skills: SKILLS, config, replies: ["One.", "Two."] });
  const { answer, shown } = await box.run([PROMPT, PROMPT]);
  expect(answer).toBe("Two.");
  expect(shown.match(/.*jev.*/gi)).toEqual([expect.stringMatching(/jev-plugin\.jsonc:\d+.*limits\.timeoutMs/)]);
  expect(judge.requests).toEqual([]);
});

test("shadow judges and records, shows its picks, and neither waits nor adds a word", async () => {
  // It answers only after the model has been asked, which a wait would prevent.
  const judge = await judgeServer((request) => box.model.received(1).then(() => agreeable(request)));
  const box = fake({
    skills: SKILLS,
    files: FILES,
    config: { mode: "shadow", display: { decisions: true }, limits: { timeoutMs: 30_000 } },
    env: { TYPESAFE_API_KEY: KEY, TYPESAFE_BASE_URL: judge.url },
    replies: [...LOOP, "Done."],
  });
  const { answer, shown } = await box.run(PROMPT);

  expect(answer).toBe("Done.");
  expect(JSON.stringify(box.model.requests)).not.toContain("[jev]");
  const recorded = box.saved("jev:decision");
  expect(recorded).toContainEqual(expect.objectContaining({ mode: "shadow", turnIndex: 0, skill: "pdf-forms" }));
  expect(recorded).toContainEqual(expect.objectContaining({ mode: "shadow", looping: true }));
  expect(shown.match(/mode shadow · jev-1.13.0 at /g)).toHaveLength(1);
  expect(shown).toMatch(/^Jev: skill pdf-forms/m);
  expect(shown).not.toMatch(new RegExp(`${KEY}|did not answer`));
});

test("a project's endpoint is used only between /jev trust and its revoking", async () => {
  const judge = await judgeServer(agreeable);
  const box = fake({
    skills: SKILLS,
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
