import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { findFolder } from "../../src/config/contexty/folder.ts";
import { readGlobal } from "../../src/config/global.ts";
import { grantConsent } from "../../src/config/grants.ts";
import { SavedLog } from "../../src/features/logs/saved-log.ts";
import { saveActivePreset, saveSessionChoice } from "../../src/features/permissions/store.ts";
import { ProjectFiles } from "../../src/features/pins/files/project-files.ts";
import { SessionFiles } from "../../src/features/pins/files/session-files.ts";
import { keepCopy, putBack } from "../../src/features/review/copies.ts";
import { IndexCache } from "../../src/features/search/cache.ts";
import { reviewProject } from "../../src/features/settings/review-project.ts";
import { countRun } from "../../src/features/telemetry/id.ts";
import { Schedule } from "../../src/features/update/schedule.ts";
import { parseJson } from "../../src/lib/files/parse.ts";
import { lookAt } from "../../src/lib/files/state.ts";
import { openCaseLog } from "../../src/router/cases.ts";
import { addServer } from "../../src/setup/add.ts";
import { installRouter } from "../../src/setup/install.ts";
import { MCP_CLIENTS } from "../../src/setup/mcp-clients.ts";

/** Makes a file longer than the room that a full disk has left. */
const BULK = "the user's own words ".repeat(200);
const CONFIG = "~/.omo/jev-plugin.jsonc";
const SESSION = ".contexty/sessions/s";

const pathOf = ({ cwd, home }, name) => (name.startsWith("~/") ? join(home, name.slice(2)) : join(cwd, name));
const textOf = (place, name) => (existsSync(pathOf(place, name)) ? readFileSync(pathOf(place, name), "utf8") : null);
const texts =
  (...names) =>
  (place) =>
    names.map((name) => textOf(place, name));
const namesIn = (place, name) => (existsSync(pathOf(place, name)) ? readdirSync(pathOf(place, name)) : []);
const session = async (place) => new SessionFiles(await findFolder(place), "s");
const indexIn = ({ home }) => new IndexCache(join(home, "cache"), "project");

/**
 * Every kind of write that the product makes. `state` lists what a reader then finds: after any fault, each of its
 * items must be as it was before the write, or as it is after a whole one.
 */
export const WRITES = {
  "a first config": { write: ({ home }) => readGlobal(home, true), state: texts(CONFIG) },
  "a migration and its backup": {
    files: { [CONFIG]: `// ${BULK}\n{ "mode": "advise", "model": "jev-1.13.0" }` },
    write: ({ home }) => readGlobal(home, true),
    state(place) {
      const backups = namesIn(place, "~/.omo").filter((name) => /\.bak\..*Z$/.test(name));
      return [textOf(place, CONFIG), backups.map((name) => textOf(place, `~/.omo/${name}`))];
    },
  },
  consent: {
    files: { ".omo/jev-plugin.jsonc": { includeToolOutput: true } },
    write: async (place) => grantConsent(await reviewProject(place)),
    state: async (place) => [(await reviewProject(place)).consented],
  },
  "the telemetry id": {
    files: { "~/.omo/jev-plugin-info.jsonc": `// ${BULK}\n{ "installId": "3f1c9a77-5b1e-4c2d-9e0f-0123456789ab" }` },
    write: ({ home }) => countRun(home),
    state: (place) => [textOf(place, "~/.omo/jev-plugin-info.jsonc").replace(/"runCount": \d/, "counted")],
  },
  "the update schedule": {
    write: ({ home }) => new Schedule(home).remember("1.2.3"),
    state: texts("~/.omo/jev-plugin-update.json"),
  },
  "a case": {
    files: { ".jev/replay/cases.jsonl": '{"correlation_id":"old"}\n' },
    write: (place) =>
      openCaseLog(pathOf(place, ".jev/replay/cases.jsonl"), String, console.error).append({
        correlation_id: "new",
        BULK,
      }),
    state(place) {
      const records = textOf(place, ".jev/replay/cases.jsonl").split("\n").map(parseJson).filter(Boolean);
      return [[...new Set(records.map((record) => record.correlation_id))], textOf(place, ".jev/replay/.gitignore")];
    },
  },
  "a ban": {
    files: { ".contexty/bans.json": `// ${BULK}\n{ "bans": ["old"] }` },
    write: async (place) => new ProjectFiles(await findFolder(place)).bans.edit({ add: ["new"] }),
    state: texts(".contexty/bans.json"),
  },
  "a removal": {
    files: { [`${SESSION}/pins.json`]: `// ${BULK}\n{ "pins": [{ "id": "p", "path": "a" }, { "path": "b" }] }` },
    write: async (place) => (await session(place)).remove(["p"]),
    state: texts(`${SESSION}/pins.json`, `${SESSION}/tool-parts.blacklist.json`, ".contexty/sessions/.gitignore"),
  },
  "an export": {
    files: { [`${SESSION}/tool-parts.json`]: { parts: [] } },
    write: async (place) => (await session(place)).writeExport([JSON.stringify(BULK)], "A title"),
    state: texts(`${SESSION}/tool-parts.json`, `${SESSION}/meta.json`),
  },
  "a preset": {
    files: { ".contexty/permissions.json": { presets: [{ name: "safe", description: BULK }] } },
    async write(place) {
      await saveActivePreset(pathOf(place, ".contexty/permissions.json"), "safe");
      await saveSessionChoice(place, "s", "safe");
    },
    state: texts(".contexty/permissions.json", `${SESSION}/active-preset.json`),
  },
  "the search cache": {
    write(place) {
      const cache = indexIn(place);
      const facts = { size: 1, modified: 1, changed: 1, generated: false };
      cache.set({ ...facts, path: "a.ts", symbols: BULK, postings: new Uint32Array(8) });
      return cache.save();
    },
    async state(place) {
      const cache = indexIn(place);
      await cache.load(new AbortController().signal);
      return [cache.get("a.ts")];
    },
  },
  "a snapshot and its revert": {
    files: { "before.js": BULK, "app.js": "edited" },
    async write(place) {
      const [before, now] = [await lookAt(pathOf(place, "before.js")), await lookAt(pathOf(place, "app.js"))];
      await keepCopy(pathOf(place, "~/copies"), before);
      await putBack(pathOf(place, "~/copies"), pathOf(place, "app.js"), before.state, now.state);
    },
    state(place) {
      const copies = namesIn(place, "~/copies").filter((name) => /^\w+$/.test(name));
      return [textOf(place, "app.js"), copies.map((name) => textOf(place, `~/copies/${name}`))];
    },
  },
  "a harness's config": {
    files: { "config.toml": `# ${BULK}\nmodel = "mine"\n` },
    write(place) {
      const codex = MCP_CLIENTS.find(({ name }) => name === "codex");
      return addServer(codex, { project: place.cwd, file: "config.toml", command: "jev" }, { ...place, env: {} });
    },
    state: texts("config.toml"),
  },
  "the routing config": {
    files: { ".jev/config.json": `// ${BULK}\n{}` },
    write: ({ cwd, home }) => installRouter({ project: cwd, home, provider: "local" }),
    state: texts(".jev/config.json", ".jev/.gitignore"),
  },
  "a log": {
    async write() {
      const log = await SavedLog.create();
      await log.write(Buffer.from(BULK));
      const { logProblem } = await log.close();
      if (logProblem) throw new Error(logProblem);
    },
    // A log is streamed, so one that was cut short stays, as the start of the output.
    state(place) {
      const folder = "~/.cache/omo-jev-plugin/logs";
      const logs = namesIn(place, folder).map((name) => textOf(place, `${folder}/${name}`));
      return [logs.includes(BULK), logs.every((log) => BULK.startsWith(log))];
    },
  },
};
