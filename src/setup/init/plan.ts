import type { HostLogin } from "../../config/login.ts";
import type { Config } from "../../config/schema.ts";
import type { Category } from "../../evidence/vocabulary.ts";
import type { CheckResult } from "../doctor/check.ts";
import type { Host } from "../installer.ts";
import type { Editor } from "./editors.ts";

/** Values for the user's config file, by dotted key. Undefined leaves a key as it is. */
export type Settings = Readonly<Record<string, string | number | boolean | undefined>>;

export interface JudgeChoice {
  readonly selected: Config["provider"]["selected"];
  /** Empty for the vendor's own. */
  readonly endpoint?: string;
  readonly model?: string;
  /** To be saved. Without one, the saved key or the vendor's variable serves. */
  readonly key?: string;
  /** In place of a key. Only the choice of it is saved. */
  readonly login?: HostLogin;
}

/** The user's own rules, on top of a preset. */
export interface CustomRules {
  readonly denied?: readonly string[];
  readonly readOnly?: readonly string[];
  readonly toolsOff?: readonly Category[];
}

/** Every answer, from flags or from the wizard. Nothing changes until it is complete; what is left out stays as it is. */
export interface Plan {
  readonly hosts?: readonly Host[];
  /** Whether this copy takes the place of another that a host lists. */
  readonly replace?: boolean;
  readonly judge?: JudgeChoice;
  /** Whether the judge has yet to answer before it is saved. */
  readonly verify: boolean;
  readonly settings: Settings;
  /** Null where the user wants no change. */
  readonly preset?: string | null;
  readonly rules?: CustomRules;
  readonly editors?: readonly Editor[];
  /** Whether the project gets the MCP server's settings. */
  readonly mcp?: boolean;
  /** Set when a person has confirmed the plan at a terminal. No flag stands in for that. */
  readonly confirmed?: true;
}

/** One change. It may reject, which counts as a fault of this step alone. */
export interface Step {
  readonly name: string;
  run(): Promise<readonly CheckResult[]>;
}
