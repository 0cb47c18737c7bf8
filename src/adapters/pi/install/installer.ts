import { join, sep } from "node:path";
import { PACKAGE_NAME } from "../../../lib/package.ts";
import { typedPath } from "../../../lib/paths/resolve.ts";
import type { Surroundings } from "../../../lib/surroundings.ts";
import { dropEmptyKeys } from "../../../setup/formats/empty.ts";
import { runInHome } from "../../../setup/init/programs.ts";
import { type Host, type HostInstallation, type Installer, sourceOrFolder } from "../../../setup/installer.ts";
import { HOST_NAMES } from "../sessions/find.ts";
import { installationCheck } from "./check.ts";
import { findInstallations } from "./installations.ts";
import { savedLogin } from "./saved-login.ts";

/** The agent folder that a variable names in place of the usual one. */
function namedFolder(name: string, around: Surroundings): string | undefined {
  const named = around.env[`${name.toUpperCase()}_CODING_AGENT_DIR`];
  return named && name !== "omp" ? typedPath(named, around) : undefined;
}

async function installationsOf(name: string, around: Surroundings): Promise<HostInstallation[]> {
  const userFolder = namedFolder(name, around) ?? join(around.home, `.${name}`);
  return (await findInstallations(around)).flatMap((one): HostInstallation[] => {
    const isIn = (folder: string): boolean => one.listedIn.startsWith(folder + sep);
    if (around.cwd !== around.home && isIn(join(around.cwd, `.${name}`))) return [{ ...one, scope: "project" }];
    return isIn(userFolder) ? [{ ...one, scope: "user" }] : [];
  });
}

/** The host's own command makes each change, since it owns the format and the lock of its settings. */
function hostNamed(name: string): Host {
  return {
    name,
    statusCommand: "/jev status",
    installations: (around) => installationsOf(name, around),
    login: (provider, around) =>
      savedLogin(name, namedFolder(name, around) ?? join(around.home, `.${name}`, "agent"), provider),
    install: (folder, around) => runInHome(name, ["install", folder], around),
    async remove(copy, around) {
      const words = name === "omp" ? ["plugin", "uninstall", PACKAGE_NAME] : ["remove", sourceOrFolder(copy)];
      await runInHome(name, words, around);
      await dropEmptyKeys(copy.listedIn, ["packages"]);
    },
    installCommand: (folder) => `${name} install ${folder}`,
  };
}

export const piInstaller: Installer = { hosts: [...HOST_NAMES, "omp"].map(hostNamed), check: installationCheck };
