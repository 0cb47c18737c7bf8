import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import * as z from "zod";
import { parseAs } from "../../../lib/files/parse.ts";
import { readSmallFile } from "../../../lib/files/read.ts";
import { updateFile } from "../../../lib/files/write.ts";
import { ownCommand } from "../../../lib/package.ts";
import type { Surroundings } from "../../../lib/surroundings.ts";
import { type CheckResult, fault } from "../../../setup/doctor/check.ts";
import { dropEmptyKeys } from "../../../setup/formats/empty.ts";
import { runInHome } from "../../../setup/init/programs.ts";
import type { Host, HostInstallation, Installer } from "../../../setup/installer.ts";
import { missingPart } from "../../../setup/launch.ts";
import { MARKETPLACE, PLUGIN, PLUGIN_FOLDER, PLUGIN_ID } from "./names.ts";
import { MARKETPLACE_FILES, type PluginShape, pluginFiles, serverScript } from "./plugin-files.ts";

/** What registering with one of the two harnesses takes. */
export interface Registration extends PluginShape, Pick<Host, "approval" | "cannot"> {
  /** The words after `plugin` in its command line. */
  readonly verbs: { readonly add: string; readonly remove: string };
  /** The keys that those commands leave empty in its JSON settings. */
  readonly leftovers?: readonly string[];
  /** Its settings file, if that lists the plugin, switched on or not. */
  listedIn(around: Surroundings): Promise<string | undefined>;
  /** The folder from which it loads the plugin, if it makes a copy. */
  copyFolder?(around: Surroundings): string;
  /** Whether it will run the hooks, now that their files are in order. */
  checkHooks(installation: HostInstallation, around: Surroundings): Promise<CheckResult>;
}

const serversSchema = z.object({
  mcpServers: z.object({ [PLUGIN]: z.object({ command: z.string(), args: z.tuple([z.string(), z.string()]) }) }),
});

const marketplaceIn = (home: string): string => join(home, PLUGIN_FOLDER);
const pluginIn = (home: string): string => join(home, PLUGIN_FOLDER, PLUGIN);
const read = (path: string): Promise<string | undefined> => readSmallFile(path).catch(() => undefined);

async function writeAll(folder: string, files: Readonly<Record<string, string>>): Promise<void> {
  for (const [name, text] of Object.entries(files)) await updateFile(join(folder, name), () => text);
}

/** A plugin whose files are missing, changed or out of date counts as a copy that is gone, which `--replace` mends. */
async function installationsOf(registration: Registration, around: Surroundings): Promise<HostInstallation[]> {
  const listedIn = await registration.listedIn(around);
  if (listedIn === undefined) return [];
  const loaded = registration.copyFolder?.(around) ?? pluginIn(around.home);
  const found = (folder: string, state: HostInstallation["state"]): HostInstallation[] => [
    { listedIn, source: folder, folder, state, scope: "user" },
  ];
  const server = parseAs(serversSchema, await read(join(loaded, registration.command, "mcp.json")))?.mcpServers[PLUGIN];
  if (server === undefined || (await missingPart([server.command], around)) !== undefined)
    return found(loaded, "absent");
  const packageFolder = dirname(dirname(server.args[0]));
  for (const [name, text] of Object.entries(pluginFiles(registration, { runtime: server.command, packageFolder })))
    if ((await read(join(loaded, name))) !== text) return found(loaded, "absent");
  if (existsSync(serverScript(packageFolder))) return found(packageFolder, "ready");
  return found(packageFolder, existsSync(packageFolder) ? "unbuilt" : "absent");
}

/** The harness's own command makes each change to its settings, since it owns their format. */
export function hooksInstaller(registration: Registration): Installer {
  const { command, verbs, approval, cannot, leftovers } = registration;
  const host: Host = {
    name: command,
    statusCommand: "jev status",
    approval,
    cannot,
    installations: (around) => installationsOf(registration, around),
    async install(packageFolder, around) {
      const [runtime] = ownCommand(around.env);
      await writeAll(marketplaceIn(around.home), MARKETPLACE_FILES);
      await writeAll(pluginIn(around.home), pluginFiles(registration, { runtime, packageFolder }));
      await runInHome(command, ["plugin", "marketplace", "add", marketplaceIn(around.home)], around);
      await runInHome(command, ["plugin", verbs.add, PLUGIN_ID], around);
    },
    async remove({ listedIn }, around) {
      const plugin = pluginIn(around.home);
      await runInHome(command, ["plugin", verbs.remove, PLUGIN_ID], around);
      await runInHome(command, ["plugin", "marketplace", "remove", MARKETPLACE], around);
      if (leftovers) await dropEmptyKeys(listedIn, leftovers);
      for (const own of [command, `.${command}-plugin`]) await rm(join(plugin, own), { recursive: true, force: true });
      if (!["claude", "codex"].some((other) => existsSync(join(plugin, other))))
        await rm(marketplaceIn(around.home), { recursive: true, force: true });
    },
    installCommand: () => `${command} plugin ${verbs.add} ${PLUGIN_ID}`,
  };
  const checkOne = async (one: HostInstallation, around: Surroundings): Promise<CheckResult> =>
    one.state === "ready"
      ? registration.checkHooks(one, around)
      : fault(
          `${one.listedIn} lists the plugin, but its hooks in ${one.folder} are missing, changed or out of date`,
          `Run \`jev init --host ${command} --replace\`.`,
        );
  return {
    hosts: [host],
    check: {
      name: command,
      run: async (around) => Promise.all((await host.installations(around)).map((one) => checkOne(one, around))),
    },
  };
}
