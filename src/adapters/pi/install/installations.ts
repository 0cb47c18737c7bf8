import { stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import * as z from "zod";
import { parseAs } from "../../../lib/files/parse.ts";
import { readSmallFile } from "../../../lib/files/read.ts";
import { PACKAGE_NAME } from "../../../lib/package.ts";
import { typedPath } from "../../../lib/paths/resolve.ts";
import type { Surroundings } from "../../../lib/surroundings.ts";
import type { Installation } from "../../../setup/installer.ts";
import { agentDirs, HOST_NAMES } from "../sessions/find.ts";
import { packagesSchema } from "./copy.ts";

const manifestSchema = z.object({ name: z.string(), bin: z.object({ jev: z.string() }).optional().catch(undefined) });
const ompPluginsSchema = z.object({ plugins: z.record(z.string(), z.unknown()) });

const read = (path: string): Promise<string | undefined> => readSmallFile(path).catch(() => undefined);

/** Where a host keeps the files of a package in its settings. */
function folderOf(source: string, hostFolder: string, around: Surroundings): string {
  const npmName = /^npm:(@?[^@]+)/.exec(source)?.[1];
  if (npmName) return join(hostFolder, "npm", "node_modules", npmName);
  const git =
    /^(?:git:(?!\/\/)(?:\w+:\/\/)?|\w+:\/\/)(?:[^@/]+@)?([^/:]+)(?::\d+)?[/:]([^@#]+?)(?:\.git)?(?:[@#].*)?$/.exec(
      source,
    );
  return git ? join(hostFolder, "git", ...git.slice(1)) : typedPath(source, { ...around, cwd: hostFolder });
}

async function inspect(listedIn: string, source: string, folder: string): Promise<Installation[]> {
  const manifest = parseAs(manifestSchema, await read(join(folder, "package.json")));
  const found = (state: Installation["state"]): Installation[] => [{ listedIn, source, folder, state }];
  if (manifest === undefined) return source.includes(PACKAGE_NAME) ? found("absent") : [];
  if (manifest.name !== PACKAGE_NAME) return [];
  if (manifest.bin === undefined) return found("earlier plugin");
  return found((await stat(join(folder, "dist", "extension.js")).catch(() => undefined)) ? "ready" : "unbuilt");
}

async function inHostFolder(hostFolder: string, around: Surroundings): Promise<Installation[]> {
  for (const file of ["settings.jsonc", "settings.json"].map((name) => join(hostFolder, name))) {
    const settings = parseAs(z.object({ packages: packagesSchema }), await read(file));
    if (settings === undefined) continue;
    const each = settings.packages.map((source) => inspect(file, source, folderOf(source, hostFolder, around)));
    return (await Promise.all(each)).flat();
  }
  return [];
}

async function inOmp(home: string): Promise<Installation[]> {
  const file = join(home, ".omp", "plugins", "omp-plugins.lock.json");
  const isListed = parseAs(ompPluginsSchema, await read(file))?.plugins[PACKAGE_NAME] !== undefined;
  return isListed ? inspect(file, PACKAGE_NAME, join(dirname(file), "node_modules", PACKAGE_NAME)) : [];
}

/** Read from the hosts' settings, for the user and for this project. No host is started. */
export async function findInstallations(around: Surroundings): Promise<Installation[]> {
  const hostFolders = [...agentDirs(around), ...HOST_NAMES.map((name) => join(around.cwd, `.${name}`))];
  return (await Promise.all([...hostFolders.map((folder) => inHostFolder(folder, around)), inOmp(around.home)])).flat();
}
