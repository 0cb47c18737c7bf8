import type { LoadedRouting } from "../../config/routing.ts";
import type { Surroundings } from "../../lib/surroundings.ts";
import type { LaunchChoices } from "../launch.ts";

/** `cwd` is the project. */
export interface Patient extends Surroundings, LaunchChoices {
  readonly routing: LoadedRouting;
  /** Whether the judge may be contacted. */
  readonly live?: boolean;
}

export type Finding =
  | { readonly status: "ok"; readonly detail: string }
  | { readonly status: "warning" | "error"; readonly detail: string; readonly mend: string };

/** One thing that `jev doctor` looks at. It changes nothing, and shows no key. */
export interface Check {
  readonly name: string;
  /** Nothing, where the check does not apply. */
  run(patient: Patient): Promise<readonly Finding[]>;
}

export const ok = (detail: string): Finding => ({ status: "ok", detail });
/** Things work, though perhaps not as the user means them to. */
export const warning = (detail: string, mend: string): Finding => ({ status: "warning", detail, mend });
export const fault = (detail: string, mend: string): Finding => ({ status: "error", detail, mend });
