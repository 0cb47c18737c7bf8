import type { LoadedRouting } from "../../config/routing.ts";
import type { Config } from "../../config/schema.ts";
import type { Surroundings } from "../../lib/surroundings.ts";
import type { LaunchChoices } from "../launch.ts";

/** `cwd` is the project. */
export interface CheckContext extends Surroundings, LaunchChoices {
  readonly routing: LoadedRouting;
  /** The plugin's settings: once, or for each host that holds the login which they name. */
  readonly pluginConfigs: readonly Config[];
  /** Whether the judge may be contacted. */
  readonly live?: boolean;
  /** Whether the MCP server is checked even where it is not set up. */
  readonly mcp?: boolean;
}

export type CheckResult =
  | { readonly status: "ok"; readonly detail: string }
  | { readonly status: "warning" | "error"; readonly detail: string; readonly mend: string };

/** One thing that `jev doctor` looks at. It changes nothing, and shows no key. */
export interface Check {
  readonly name: string;
  /** Nothing, where the check does not apply. */
  run(context: CheckContext): Promise<readonly CheckResult[]>;
}

export const ok = (detail: string): CheckResult => ({ status: "ok", detail });
/** Things work, though perhaps not as the user means them to. */
export const warning = (detail: string, mend: string): CheckResult => ({ status: "warning", detail, mend });
export const fault = (detail: string, mend: string): CheckResult => ({ status: "error", detail, mend });
