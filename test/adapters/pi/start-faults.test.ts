import { afterEach, expect, it, vi } from "vitest";
import jev from "../../../src/adapters/pi/extension.ts";
import * as load from "../../../src/config/load.ts";
import * as redact from "../../../src/config/redactor.ts";
import { Evidence } from "../../../src/evidence/record.ts";
import { ActivePreset } from "../../../src/features/permissions/active-preset.ts";
import { pins as bans } from "../../../src/features/pins/feature.ts";
import { status } from "../../../src/features/settings/status.ts";
import * as replay from "../../../src/transcript/replay.ts";
import { GUARDED, PRESETS, project } from "../../features/permissions/project.ts";

afterEach(() => {
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
});

const RULES = { [PRESETS]: { presets: [GUARDED] }, ".contexty/bans.json": { bans: ["docs/guide.md"] } };
const fail = () => {
  throw new Error("broken");
};

/** Starts the extension on a stand-in host, and gives the files that it lets the agent read. */
async function readable(files, more = {}) {
  const { cwd, home } = project(files);
  for (const name of ["HOME", "USERPROFILE"]) vi.stubEnv(name, home);
  for (const name of ["JEV_ACPM_PARENT", "TYPESAFE_API_KEY", "OPENROUTER_API_KEY"]) vi.stubEnv(name, undefined);
  vi.stubEnv("PI_OFFLINE", "1");
  const handlers = [];
  const ignore = () => {};
  const on = (name, handler) => handlers.push([name, handler]);
  jev({ on, registerCommand: ignore, registerTool: ignore, appendEntry: ignore, ...more } as never);
  const sessionManager = { getSessionId: () => "s", getBranch: () => [] };
  const context = { cwd, hasUI: true, ui: { notify: ignore, setWidget: ignore, setStatus: ignore }, sessionManager };
  const emit = (name, event) =>
    Promise.all(handlers.flatMap(([on, handle]) => (on === name ? [handle(event, context)] : [])));
  await emit("session_start", {});
  const open = [];
  for (const path of ["private/a", "docs/guide.md", "src/a.ts"]) {
    const answers = await emit("tool_call", { toolCallId: path, toolName: "read", input: { path } });
    if (!answers.some((answer) => answer?.block)) open.push(path);
  }
  await emit("session_shutdown", {});
  return open;
}

it.each([
  ["the config", () => vi.spyOn(load, "loadConfig").mockImplementation(fail)],
  ["the replay", () => vi.spyOn(replay, "eventsIn").mockImplementationOnce(fail)],
  ["the record's restore", () => vi.spyOn(Evidence.prototype, "restore").mockImplementationOnce(fail)],
  ["a feature", () => vi.spyOn(status, "start").mockImplementation(fail)],
])("presets and bans hold, and work goes on, when %s throws", async (_, breakIt) => {
  const broken = breakIt();
  expect(await readable(RULES)).toEqual(["src/a.ts"]);
  expect(broken).toHaveBeenCalled();
});

it.each(["getCommands", "registerCommand", "registerTool"])("and when the host's %s does", async (name) => {
  expect(await readable(RULES, { [name]: fail })).toEqual(["src/a.ts"]);
});

it.each([
  ["the presets' start", () => vi.spyOn(ActivePreset, "start").mockImplementation(fail)],
  ["the bans' start", () => vi.spyOn(bans, "start").mockImplementation(fail)],
  ["the whole session", () => vi.spyOn(redact, "createRedactor").mockImplementation(fail)],
])("when %s throws, no tool runs if there are rules, and all do if there are none", async (_, breakIt) => {
  breakIt();
  expect(await readable(RULES)).toEqual([]);
  expect(await readable({})).toHaveLength(3);
});

it("no tool runs while the bans cannot be read at all", async () => {
  expect(await readable({ ".contexty/bans.json": '{ "ban": ["docs"] }' })).toEqual([]);
});
