import type { Host, Installer } from "../../setup/installer.ts";
import { hermesInstaller } from "../hermes/installer.ts";
import { claudeInstaller } from "../hooks/claude/installer.ts";
import { codexInstaller } from "../hooks/codex/installer.ts";
import { openCodeInstaller } from "../opencode/install/installer.ts";
import { piInstaller } from "../pi/install/installer.ts";

/** One for each adapter that `jev init` registers and `jev doctor` checks. */
export const INSTALLERS: readonly Installer[] = [
  piInstaller,
  openCodeInstaller,
  claudeInstaller,
  codexInstaller,
  hermesInstaller,
];

export const HOSTS: readonly Host[] = INSTALLERS.flatMap(({ hosts }) => hosts);
