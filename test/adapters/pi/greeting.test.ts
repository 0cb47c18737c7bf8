import { afterEach, expect, test, vi } from "vitest";
import jev from "../../../src/adapters/pi/extension.ts";
import { project } from "../../features/permissions/project.ts";

afterEach(() => vi.unstubAllEnvs());

test("a command takes down the start-up notice, which it may have made untrue", async () => {
  const { cwd, home } = project({});
  for (const name of ["HOME", "USERPROFILE"]) vi.stubEnv(name, home);
  for (const name of ["JEV_ACPM_PARENT", "TYPESAFE_API_KEY", "OPENROUTER_API_KEY"]) vi.stubEnv(name, undefined);
  vi.stubEnv("PI_OFFLINE", "1");
  const [handlers, commands, widgets] = [new Map(), new Map(), new Map()];
  const ignore = () => {};
  jev({
    on: (name, handler) => void handlers.set(name, handler),
    registerCommand: (name, { handler }) => commands.set(name, handler),
    registerTool: ignore,
    appendEntry: ignore,
  } as never);
  const context = {
    cwd,
    mode: "tui",
    hasUI: true,
    ui: { notify: ignore, setStatus: ignore, setWidget: (name, lines) => widgets.set(name, lines) },
    sessionManager: { getSessionId: () => "s", getBranch: () => [] },
  };
  await handlers.get("session_start")({}, context);
  expect(widgets.get("jev:greeting")).toContainEqual(expect.stringContaining("mode advise"));
  await commands.get("jev")("mode off", context);
  expect(widgets.get("jev:greeting")).toBeUndefined();
  await handlers.get("session_shutdown")({}, context);
});
