import type { Command } from "commander";
import { listLines, statusLines } from "../../features/permissions/describe.ts";
import type { Permissions } from "../../features/permissions/permissions.ts";
import { projectPermissions } from "../../features/permissions/project.ts";
import { addStarter, STARTERS } from "../../features/permissions/starters.ts";
import { switchPreset } from "../../features/permissions/switch.ts";
import { oneLine } from "../../lib/text/terminal.ts";
import { here, loadSettings } from "./surroundings.ts";

export function addPermissionsCommand(program: Command): void {
  const command = program
    .command("permissions")
    .alias("acpm")
    .description("show, switch or add the project's permission presets");
  command
    .command("status", { isDefault: true })
    .alias("reload")
    .description("show the preset that a new session would start with")
    .action(() => print(statusLines));
  command
    .command("list")
    .description("list the presets")
    .action(() => print(listLines));
  command
    .command("switch")
    .description("choose the preset for new sessions")
    .argument("<name>", "a preset in .contexty/permissions.json")
    .action(switchTo);
  command
    .command("add")
    .description("add a starter preset, and keep those that are there")
    .argument("<starter>", STARTERS.map(({ name }) => name).join(", "))
    .action(async (name: string) => {
      const { file, added } = await addStarter(process.cwd(), name);
      console.log(oneLine(added ? `Added ${name} to ${file}.` : `${file} already has ${name}, which is unchanged.`));
      await print(listLines);
    });
}

async function print(describe: (permissions: Permissions) => string[]): Promise<void> {
  const permissions = await projectPermissions(process.cwd(), await loadSettings());
  const text = describe(permissions).join("\n");
  if (permissions.problem === undefined) return console.log(text);
  console.error(text);
  process.exitCode = 1;
}

async function switchTo(name: string): Promise<void> {
  await switchPreset(name, here());
  console.log(oneLine(`New sessions start with ${name}. In a running one, type /jev permissions reload.`));
}
