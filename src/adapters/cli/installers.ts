import type { Host, Installer } from "../../setup/installer.ts";
import { openCodeInstaller } from "../opencode/install/installer.ts";
import { piInstaller } from "../pi/install/installer.ts";

/** One for each adapter that `jev init` registers and `jev doctor` checks. */
export const INSTALLERS: readonly Installer[] = [piInstaller, openCodeInstaller];

export const HOSTS: readonly Host[] = INSTALLERS.flatMap(({ hosts }) => hosts);
