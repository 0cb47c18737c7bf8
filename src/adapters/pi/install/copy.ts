import { dirname, join, resolve } from "node:path";
import * as z from "zod";
import { versionIn } from "../../../features/update/updater.ts";
import { parseAs } from "../../../lib/files/parse.ts";
import { readSmallFile } from "../../../lib/files/read.ts";
import { PACKAGE_NAME } from "../../../lib/package.ts";
import type { Place } from "../../../lib/paths/place.ts";
import type { InstalledCopy } from "../../../runtime/harness.ts";

export const PACKAGE_SOURCE = `npm:${PACKAGE_NAME}`;

const installRootSchema = z.object({ dependencies: z.object({ [PACKAGE_NAME]: z.string() }) });
/** `packages` in a host's settings, as their sources. */
export const packagesSchema = z.array(
  z.union([z.string(), z.object({ source: z.string() }).transform(({ source }) => source)]),
);
const settingsSchema = z.object({
  packages: packagesSchema,
  npmCommand: z.array(z.string()).min(1).catch(["npm"]),
});

async function readAs<Value>(schema: z.ZodType<Value>, path: string): Promise<Value | undefined> {
  return parseAs(schema, await readSmallFile(path));
}

/**
 * Undefined unless the host installed this folder from the registry and follows its latest release.
 * For any other copy, the registry's package of this name may be a stranger's.
 */
export async function registryCopy(folder: string, { cwd, home }: Place): Promise<InstalledCopy | undefined> {
  const hostFolder = resolve(folder, "../../..");
  if (resolve(folder) !== join(hostFolder, "npm", "node_modules", PACKAGE_NAME)) return undefined;
  const [version, root, jsonc, json] = await Promise.all([
    versionIn(folder),
    readAs(installRootSchema, join(hostFolder, "npm", "package.json")),
    readAs(settingsSchema, join(hostFolder, "settings.jsonc")),
    readAs(settingsSchema, join(hostFolder, "settings.json")),
  ]);
  const settings = jsonc ?? json;
  const followsLatest = settings?.packages.some((source) =>
    [PACKAGE_SOURCE, `${PACKAGE_SOURCE}@latest`].includes(source),
  );
  const { validRange } = await import("../../../features/update/versions.ts");
  // npm records a tarball, a Git URL or an alias here in place of a range.
  const cameFromRegistry = root !== undefined && validRange(root.dependencies[PACKAGE_NAME]) !== null;
  if (version === undefined || !settings || !followsLatest || !cameFromRegistry) return undefined;
  return dirname(hostFolder) === cwd && cwd !== home
    ? { folder, version, scope: "project", npm: ["npm"] }
    : { folder, version, scope: "user", npm: settings.npmCommand };
}
