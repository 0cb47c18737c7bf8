import { existsSync } from "node:fs";
import { readFile, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import * as z from "zod";
import { parseAs } from "../../lib/files/parse.ts";
import { readSmallFile } from "../../lib/files/read.ts";
import { updateFile } from "../../lib/files/write.ts";
import { ownCommand } from "../../lib/package.ts";
import type { Surroundings } from "../../lib/surroundings.ts";
import { errorMessage } from "../../lib/text/error.ts";
import { type CheckResult, fault, ok, warning } from "../../setup/doctor/check.ts";
import { withoutEmpty } from "../../setup/formats/empty.ts";
import { yaml } from "../../setup/formats/yaml.ts";
import type { Host, HostInstallation, Installer } from "../../setup/installer.ts";
import { type Launch, missingPart } from "../../setup/launch.ts";
import { configFile, PLUGIN_NAME, pluginFolder } from "./folders.ts";

const SOURCE = join("integrations", "hermes", "plugin");
const FILES = ["facts.py", "process.py", "relay.py", "__init__.py", "plugin.yaml"];
const SERVER = join("dist", "hermes-server.js");
const LAUNCH_FILE = "launch.json";
const REINSTALL = "Run `jev init --host hermes`.";

const launchSchema = z.object({ command: z.tuple([z.string(), z.string()]) });
const names = z.array(z.string()).nullish();
const configSchema = z.object({ plugins: z.object({ enabled: names, disabled: names }).nullish() }).nullish();

async function commandOf(around: Surroundings): Promise<readonly [string, string] | undefined> {
  return parseAs(launchSchema, await readSmallFile(join(pluginFolder(around), LAUNCH_FILE)))?.command;
}

function listsIn(text = ""): { enabled: string[]; disabled: string[] } {
  const { success, data } = configSchema.safeParse(yaml.parse(text));
  if (!success) throw new Error("plugins.enabled and plugins.disabled must be lists of names");
  return { enabled: data?.plugins?.enabled ?? [], disabled: data?.plugins?.disabled ?? [] };
}

/** Hermes's own `plugins disable` would leave our name behind, so the file is edited here. */
function withPlugin(text: string, isWanted: boolean): string {
  let edited = text;
  for (const [key, listed] of Object.entries(listsIn(text))) {
    const belongs = isWanted && key === "enabled";
    if (listed.includes(PLUGIN_NAME) === belongs) continue;
    const next = belongs ? [...listed, PLUGIN_NAME] : listed.filter((name) => name !== PLUGIN_NAME);
    edited = withoutEmpty(yaml, withoutEmpty(yaml, yaml.set(edited, ["plugins", key], next), ["plugins", key]), [
      "plugins",
    ]);
  }
  return edited;
}

async function setEnabled(isWanted: boolean, around: Surroundings): Promise<void> {
  const file = configFile(around);
  if (!isWanted && !existsSync(file)) return;
  await updateFile(file, (text = "") => withPlugin(text, isWanted)).catch((error: unknown) => {
    throw new Error(`${file} was not changed: ${errorMessage(error)}`);
  });
}

/** Why Hermes would not run the package in `folder` as it should. */
async function problemWith(folder: string, command: Launch, around: Surroundings): Promise<string | undefined> {
  const config = configFile(around);
  try {
    const { enabled, disabled } = listsIn(await readSmallFile(config));
    if (!enabled.includes(PLUGIN_NAME) || disabled.includes(PLUGIN_NAME)) return `${config} does not enable it`;
  } catch (error) {
    return `${config}: ${errorMessage(error)}`;
  }
  const missing = await missingPart(command, around);
  if (missing) return `${missing} was not found`;
  for (const name of FILES) {
    const paths = [join(folder, SOURCE, name), join(pluginFolder(around), name)];
    const [shipped, installed] = await Promise.all(paths.map((path) => readSmallFile(path)));
    if (shipped !== installed) return `its ${name} is not that of ${folder}`;
  }
  return undefined;
}

async function installations(around: Surroundings): Promise<(HostInstallation & { problem: string | undefined })[]> {
  const command = await commandOf(around);
  if (command === undefined) return [];
  const [, server] = command;
  const folder = dirname(dirname(server));
  const state = existsSync(server) ? "ready" : existsSync(folder) ? "unbuilt" : "absent";
  const problem = await problemWith(folder, command, around);
  return [
    { listedIn: pluginFolder(around), source: folder, folder, state, scope: "user", problem, needsRepair: !!problem },
  ];
}

const hermes: Host = {
  name: "hermes",
  approval: "Hermes asks for no approval; restart it, and its gateway if one runs.",
  cannot: [
    "pins",
    "pruning",
    "taking a banned file out of earlier messages",
    "slash commands (they are not told their session)",
    "the prompt review",
  ],
  installations,
  /** The plugin is copied, so that it still guards when the package is gone. */
  async install(folder, around) {
    const target = pluginFolder(around);
    if (existsSync(join(target, "plugin.yaml")) && !existsSync(join(target, LAUNCH_FILE)))
      throw new Error(`${target} holds another plugin. Move it away, then run this again.`);
    await setEnabled(true, around);
    const command = [ownCommand(around.env)[0], join(folder, SERVER)];
    await updateFile(join(target, LAUNCH_FILE), () => `${JSON.stringify({ command }, null, 2)}\n`);
    for (const name of FILES) {
      const text = await readFile(join(folder, SOURCE, name), "utf8");
      await updateFile(join(target, name), () => text);
    }
  },
  async remove(_installation, around) {
    await setEnabled(false, around);
    await rm(pluginFolder(around), { recursive: true, force: true });
  },
  installCommand: () => "jev init --host hermes",
};

async function check(around: Surroundings): Promise<CheckResult[]> {
  const [copy] = await installations(around);
  if (copy === undefined) return [];
  const { folder, listedIn, state, problem } = copy;
  if (state !== "ready")
    return [fault(`${listedIn} starts ${folder}, which is ${state}`, "Run `jev init --host hermes --replace`.")];
  if (problem) return [fault(`Hermes has the plugin, but ${problem}`, REINSTALL)];
  const { enabled } = listsIn(await readSmallFile(configFile(around)));
  return enabled.some((name) => /^jev[-_]layer$/.test(name))
    ? [
        warning(
          "Hermes also loads jev-layer's plugin, which has the same tools",
          "Run `hermes plugins disable jev-layer`.",
        ),
      ]
    : [ok(`${listedIn} loads ${folder}`)];
}

export const hermesInstaller: Installer = { hosts: [hermes], check: { name: "hermes", run: check } };
