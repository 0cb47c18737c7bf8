import type { HarnessTool } from "../../runtime/harness.ts";
import type { Host, HostTool } from "./api.ts";
import { isSenpi } from "./environment.ts";
import { textOutput } from "./result.ts";

export function hostTool(host: Host, { prefersScript, run, ...described }: HarnessTool): HostTool {
  return {
    ...described,
    ...((prefersScript && scriptOnly(host)) || { loadMode: "essential" }),
    execute: async (_id, input, signal = new AbortController().signal, update) =>
      textOutput(await run(input, { signal, progress: (text) => update?.(textOutput(text)) })),
  };
}

/** Undefined with no script tool active. pi would leave a tool with senpi's exposure out of all reach. */
function scriptOnly(host: Host): Pick<HostTool, "exposure"> | undefined {
  const active = host.getActiveTools();
  if (active.includes("codemode")) return { exposure: "codemode" };
  if (!active.includes("eval")) return undefined;
  return isSenpi(host) ? { exposure: "eval" } : {};
}
