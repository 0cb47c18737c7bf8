// The features that `/jev status` names and `/jev settings` switches. None of them is a rule, or enforces one.
import { valueAt } from "../../config/merge.ts";
import { type Config, type DecisionKey, isJudging } from "../../config/schema.ts";
import type { Abilities } from "../../runtime/harness.ts";
import type { Session } from "../../runtime/session.ts";
import { PRUNER_NEEDS } from "../prune/pruner.ts";
import { codeSearch } from "../search/feature.ts";

export interface Switchable {
  readonly word: string;
  readonly about: string;
  readonly key: string;
  readonly needs?: readonly (keyof Abilities)[];
  /** Present if it is one of the decisions, which can change in mid-session. */
  readonly decision?: DecisionKey;
  /** Its own command, which takes "on" and "off". */
  readonly command?: string;
  /** Why it does nothing here, even when it is on. */
  obstacle?(session: Session): string | undefined;
}

const whileOff = ({ config }: Session): string | undefined =>
  isJudging(config) ? undefined : "it needs a mode other than off";

function advice(decision: DecisionKey, about: string, word: string = decision): Switchable {
  return { word, about, key: `decisions.${decision}`, decision, obstacle: whileOff };
}

const SWITCHABLE: readonly Switchable[] = [
  advice("completion", 'catch a false "done"', "proof"),
  {
    word: "review",
    about: "review your prompts for design faults",
    key: "aasm.mode",
    command: "review",
    needs: ["askModel"],
  },
  { word: "prune", about: "take old tool results out of the context", key: "dcp.enabled", needs: PRUNER_NEEDS },
  {
    word: "search",
    about: "let the agent search; a remote judge sees excerpts",
    key: "experimentalCodeSearch",
    needs: ["registerTool"],
    obstacle: (session) => session.features.stateOf(codeSearch).obstacle ?? whileOff(session),
  },
  {
    word: "short-logs",
    about: "cut long shell output to its key lines",
    key: "tls.shortenResults",
    needs: ["transcript"],
    obstacle: ({ config }) => (config.tls.enabled ? undefined : '"tls.enabled" is false'),
  },
  advice("skills", "suggest a skill that fits"),
  advice("nextAction", "suggest the next tool"),
  advice("toolDiscovery", "suggest looking for a tool that is not loaded"),
  advice("resultAssessment", "point out a failure, or no progress"),
  advice("loopDetection", "point out a loop"),
];

/** Those that this harness can serve. */
export function switchables({ harness }: Session): Switchable[] {
  const lacking: readonly string[] = harness.lacks?.flatMap(({ settings }) => settings) ?? [];
  return SWITCHABLE.filter(({ key, needs = [] }) => !lacking.includes(key) && needs.every((need) => harness[need]));
}

/** The others wait for a reload. */
export function appliesAtOnce({ decision, command }: Switchable): boolean {
  return (decision ?? command) !== undefined;
}

export function isOn({ key }: Switchable, config: Config): boolean {
  const value = valueAt(config, key);
  return value === true || value === "active";
}
