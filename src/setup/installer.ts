import type { HostLogin } from "../config/login.ts";
import type { RemoteProvider } from "../config/providers.ts";
import type { Surroundings } from "../lib/surroundings.ts";
import type { Check } from "./doctor/check.ts";

/** A copy of the plugin that a host is set to load. */
export interface Installation {
  /** The host's file that lists it. */
  readonly listedIn: string;
  /** As that file names it: a path, or a source with a scheme such as `npm:`. */
  readonly source: string;
  readonly folder: string;
  readonly state: "ready" | "absent" | "unbuilt" | "earlier plugin";
}

export interface HostInstallation extends Installation {
  /** A project's list is shared with its team, so `jev init` never changes it. */
  readonly scope: "user" | "project";
  /** What `install` put in the host has since been changed, or is out of date, so `jev init` installs it again. */
  readonly needsRepair?: boolean;
}

/** An agent program that `jev init` can register the plugin with. A method rejects with a message for the user. */
export interface Host {
  /** Its command on PATH, and its name in `--host`. */
  readonly name: string;
  /** What it will ask the user to approve before the plugin runs, as a sentence. `jev init` prints it. */
  readonly approval?: string;
  /** What a user types in it to see that the plugin runs. */
  readonly statusCommand?: string;
  /** The features that are off in it, in a few words each. `jev doctor` lists them where the plugin is installed. */
  readonly cannot?: readonly string[];
  /** The copies that it would load here, read without starting it. */
  installations(around: Surroundings): Promise<HostInstallation[]>;
  /** The user's login with a judge's vendor, read without starting it. */
  login?(provider: RemoteProvider, around: Surroundings): Promise<HostLogin>;
  /** Registers the package in `folder` for the user. */
  install(folder: string, around: Surroundings): Promise<unknown>;
  /** Takes out all that `install` put in, and none of the user's data. `jev remove` calls it. */
  remove(installation: Installation, around: Surroundings): Promise<unknown>;
  /** The command line with which a user would do `install` by hand. */
  installCommand(folder: string): string;
}

/** What an adapter gives `jev init` and `jev doctor`. The `jev` command lists them and passes them in. */
export interface Installer {
  readonly hosts: readonly Host[];
  /** Whether the plugin can load in those hosts. Nothing where it is not installed. */
  readonly check: Check;
}

/** A path in a host's settings may be relative to them, so its folder stands in for it. */
export const sourceOrFolder = ({ source, folder }: Installation): string => (/^\w{2,}:/.test(source) ? source : folder);
