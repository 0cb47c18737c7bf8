import { cp, mkdtemp, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import manifest from "../../../package.json" with { type: "json" };
import { undefinedIfAbsent } from "../../lib/files/read.ts";
import { ensureFolder } from "../../lib/files/write.ts";
import { PACKAGE_FOLDER, PACKAGE_NAME } from "../../lib/package.ts";
import { isTemporary } from "../launch.ts";

export const copyFolder = (home: string): string => join(home, ".omo", "packages", PACKAGE_NAME);

/** The folder that hosts are given. They load it in place, so it cannot be one that npx will delete. */
export function permanentFolder(home: string): string {
  return isTemporary([PACKAGE_FOLDER]) ? copyFolder(home) : PACKAGE_FOLDER;
}

/** Puts this copy in `permanentFolder`. Every library is bundled, so the package's own files are all that it needs. */
export async function makePermanent(home: string): Promise<void> {
  const folder = permanentFolder(home);
  if (folder === PACKAGE_FOLDER) return;
  await ensureFolder(dirname(folder));
  const staging = await mkdtemp(`${folder}.new-`);
  try {
    for (const name of ["package.json", "LICENSE", ...manifest.files]) {
      await cp(join(PACKAGE_FOLDER, name), join(staging, "new", name), { recursive: true }).catch(undefinedIfAbsent);
    }
    await rename(folder, join(staging, "old")).catch(undefinedIfAbsent);
    await rename(join(staging, "new"), folder);
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}
