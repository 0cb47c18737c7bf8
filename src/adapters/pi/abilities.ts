import type { Harness, Switch } from "../../runtime/harness.ts";
import type { Host } from "./api.ts";

interface Ability {
  /** The settings that cannot work without it. */
  readonly serves: readonly Switch[];
  /** What everything else gets from calling it on a host that lacks it. */
  readonly standIn?: unknown;
}

const TOOL_DECISIONS = ["decisions.toolDiscovery", "decisions.toolActivation"] as const;

/** What the plugin can do without. Hosts change their API between releases, so each is looked for. */
const ABILITIES: Partial<Record<keyof Host, Ability>> = {
  registerTool: { serves: ["experimentalCodeSearch", "dcp.enabled", "tls.shortenResults"] },
  getCommands: { serves: [], standIn: [] },
  getAllTools: { serves: TOOL_DECISIONS, standIn: [] },
  getActiveTools: { serves: TOOL_DECISIONS, standIn: [] },
  setActiveTools: { serves: ["decisions.toolActivation"] },
  setModel: { serves: ["decisions.modelRouting"] },
  getThinkingLevel: { serves: ["decisions.thinkingLevel"], standIn: "off" },
  setThinkingLevel: { serves: ["decisions.thinkingLevel"] },
  sendMessage: { serves: ["decisions.completionFollowUp"] },
};

function missingFrom(host: Host): [string, Ability][] {
  return Object.entries(ABILITIES).filter(([name]) => !(name in host));
}

/** omp, the one host that draws no entries, runs commands in a shell of its own. On Windows, pi passes them another way. */
function missingShell(host: Host): [string, Ability][] {
  const startsBash = "registerEntryRenderer" in host && process.platform !== "win32";
  return startsBash ? [] : [["a Unix Bash for each command", { serves: ["decisions.exactStatus"] }]];
}

/** The host, with a harmless function in place of each that it lacks. `in` still tells the truth. */
export function withStandIns(host: Host): Host {
  const missing = new Map(missingFrom(host));
  if (missing.size === 0) return host;
  return new Proxy(host, {
    get(target, name: string) {
      const member: unknown = Reflect.get(target, name);
      if (missing.has(name)) return () => missing.get(name)?.standIn;
      return typeof member === "function" ? member.bind(target) : member;
    },
  });
}

export function missingAbilities(host: Host): Harness["lacks"] {
  return [...missingFrom(host), ...missingShell(host)].map(([what, { serves }]) => ({ what, settings: serves }));
}
