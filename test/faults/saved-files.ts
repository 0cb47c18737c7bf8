import { createReadStream } from "node:fs";
import { join } from "node:path";
import { openSession } from "../../src/adapters/pi/sessions/file.ts";
import { installedSkills } from "../../src/adapters/pi/sessions/installed-skills.ts";
import { findFolder } from "../../src/config/contexty/folder.ts";
import { loadConfig } from "../../src/config/load.ts";
import { loadRouting } from "../../src/config/routing.ts";
import { Excerpter } from "../../src/features/logs/excerpt.ts";
import { summarise } from "../../src/features/logs/summary.ts";
import { readPresets, readSessionChoice } from "../../src/features/permissions/store.ts";
import { ProjectFiles } from "../../src/features/pins/files/project-files.ts";
import { listSessions, SessionFiles } from "../../src/features/pins/files/session-files.ts";
import { readParts } from "../../src/lib/files/rotation.ts";
import { openLayer } from "../../src/router/layer.ts";
import { replay } from "../../src/router/replay/replay.ts";
import { LOOPING, sessionText } from "../features/audit/saved.ts";

const json = (value) => `${JSON.stringify(value, null, 2)}\n`;
const SESSION = ".contexty/sessions/s";

async function settings(place) {
  const { config, warnings } = await loadConfig({ ...place, projectTrusted: true, maintain: false });
  return [config.redactValues, config.limits.timeoutMs, config.dcp.protectedFilePatterns, warnings];
}
const listed = (pick) => async (place) => {
  const folder = await findFolder(place);
  const list = pick(new ProjectFiles(folder), new SessionFiles(folder, "s"));
  return [await list.refresh(), list.problem];
};
const routed = (id) => ({
  schema_version: 1,
  record_type: "routing_case",
  correlation_id: id,
  request: {
    intent: "search the web",
    capabilities: [{ id: "web", name: "web_search", description: "Search the web" }],
  },
  decision: { status: "selected", selected: "web" },
});

/** Each file that users save: its place in a project, a clean text, and what the product makes of it. */
export const SAVED_FILES = {
  ".omo/jev-plugin.jsonc": [json({ redactValues: ["café 비밀"], limits: { timeoutMs: 1500 } }), settings],
  "contexty.config.json": [json({ dcp: { protectedFilePatterns: ["café/*"] } }), settings],
  ".jev/config.json": [
    json({ schema_version: 1, provider: "demo", features: { supervision: true } }),
    async (place) => {
      const { settings: read, notices } = await loadRouting({ ...place, env: {} });
      return [read.provider, read.supervision, notices];
    },
  ],
  ".contexty/permissions.json": [
    json({ version: 1, presets: [{ name: "café", folderPermissions: [{ path: "keys/old", access: "denied" }] }] }),
    (_, file) => readPresets(file),
  ],
  ".contexty/pins.json": [
    json({ pins: [{ path: "src/café.ts", lines: { from: 1, to: 9 } }] }),
    listed(({ pins }) => pins),
  ],
  ".contexty/bans.json": [json({ bans: ["keys/café", "*.pem"] }), listed(({ bans }) => bans)],
  [`${SESSION}/tool-parts.blacklist.json`]: [json({ ids: ["p1"] }), listed((_, { blacklist }) => blacklist)],
  [`${SESSION}/meta.json`]: [
    json({ title: "Café" }),
    async (place) => (await listSessions(await findFolder(place))).flatMap(({ title }) => title ?? []),
  ],
  [`${SESSION}/active-preset.json`]: [json({ presetName: "café" }), (place) => readSessionChoice(place, "s")],
  "session.jsonl": [
    sessionText(LOOPING.slice(0, 5)),
    async (_, file) => {
      const { tools, cwd, warning } = await openSession(file);
      return [[...tools], cwd, warning];
    },
  ],
  "cases.jsonl": [
    ["a", "b"].map((id) => `${JSON.stringify(routed(id))}\n`).join(""),
    async ({ cwd, home }, file) => {
      const { summary, skipped } = await replay(readParts(file), await openLayer({ cwd, home, env: {} }));
      return [JSON.stringify(summary, (key, value) => (/latency|_ms/.test(key) ? undefined : value)), skipped];
    },
  ],
  ".pi/skills/forms/SKILL.md": [
    "---\nname: forms\ndescription: Fill in café forms\n---\n\nThe steps.\n",
    async (place) => (await installedSkills({ ...place, env: {} })).map(({ name, description }) => [name, description]),
  ],
  "build.log": [
    "compiling café.ts\nTypeError: total is null\n    at sum (a.js:3:1)\nTests: 1 failed, 2 total\n",
    async (_, file) => {
      const excerpter = new Excerpter();
      for await (const chunk of createReadStream(file)) excerpter.push(chunk);
      const { status, lines } = summarise(excerpter.end(), { exitCode: undefined });
      return [status, lines.flatMap(({ text }) => text || [])];
    },
  ],
};

export function readSaved(name: string, { cwd, home }) {
  return SAVED_FILES[name][1]({ cwd, home }, join(cwd, name));
}
