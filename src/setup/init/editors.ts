import { join } from "node:path";
import { PACKAGE_FOLDER } from "../../lib/package.ts";
import type { Surroundings } from "../../lib/surroundings.ts";
import { type CheckResult, fault, ok } from "../doctor/check.ts";
import { isOnPath, runInHome } from "./programs.ts";

const COMMANDS = {
  vscode: "code",
  "vscode-insiders": "code-insiders",
  vscodium: "codium",
  cursor: "cursor",
  windsurf: "windsurf",
  "code-server": "code-server",
} as const;

export type Editor = keyof typeof COMMANDS;
export const EDITORS = Object.keys(COMMANDS) as Editor[];

const VSIX = join(PACKAGE_FOLDER, "dist", "context-explorer.vsix");
const EXTENSION_ID = "omo-jev-plugin.context-explorer";

export async function findEditors(around: Surroundings): Promise<Editor[]> {
  const found = await Promise.all(EDITORS.map((editor) => isOnPath(COMMANDS[editor], around)));
  return EDITORS.filter((_, index) => found[index]);
}

export async function installExplorer(editor: Editor, around: Surroundings): Promise<CheckResult[]> {
  const command = COMMANDS[editor];
  if (!(await isOnPath(command, around)))
    return [
      fault(
        `${editor}'s command, \`${command}\`, is not on PATH`,
        `In the editor, run "Extensions: Install from VSIX" and pick ${VSIX}.`,
      ),
    ];
  // Without --force, an editor keeps a build that has the same version.
  await runInHome(command, ["--install-extension", VSIX, "--force"], around);
  return [ok(`the Context Explorer is installed in ${editor}`)];
}

export async function removeExplorer(editor: Editor, around: Surroundings): Promise<CheckResult[]> {
  const installed = await runInHome(COMMANDS[editor], ["--list-extensions"], around);
  if (!installed.split(/\s+/).includes(EXTENSION_ID)) return [];
  await runInHome(COMMANDS[editor], ["--uninstall-extension", EXTENSION_ID], around);
  return [ok(`the Context Explorer is removed from ${editor}`)];
}
