import type * as z from "zod";
import type { Host, HostTool } from "../adapters/pi/api.ts";
import { isSenpi } from "../adapters/pi/environment.ts";
import { textOutput } from "../adapters/pi/tool-events.ts";
import { digest } from "../lib/text/digest.ts";
import { describeIssues, toolParameters } from "../lib/text/schema.ts";
import type { Session } from "./session.ts";

interface Call {
  /** Aborts on Esc. */
  readonly signal: AbortSignal;
  progress(text: string): void;
}

interface Tool<Input> {
  readonly name: string;
  readonly label: string;
  readonly description: string;
  readonly input: z.ZodType<Input>;
  /** Leave it out of the direct list where the host's script tool can call it. */
  readonly prefersScript?: boolean;
  /** Gives the text for the model. Throw to fail: senpi knows no other way. */
  run(input: Input, call: Call): Promise<string>;
}

/** Call it only from a feature's `start`: a tool that comes later breaks the prompt cache. */
export function registerTool<Input>(session: Session, tool: Tool<Input>): void {
  const { name, label, description } = tool;
  const parameters = toolParameters(tool.input);
  session.tools.push(digest(JSON.stringify([name, description, parameters])));
  session.host.registerTool({
    name,
    label,
    description,
    parameters,
    ...((tool.prefersScript && scriptOnly(session.host)) || { loadMode: "essential" }),
    async execute(_id, given, signal = new AbortController().signal, update) {
      // omp keeps a tool across a switch to a session that does not register it.
      if (session.closed) throw new Error(`${name} is off in this session.`);
      const input = tool.input.safeParse(given);
      if (!input.success) throw new Error(describeIssues(input.error.issues, "input"));
      return textOutput(await tool.run(input.data, { signal, progress: (text) => update?.(textOutput(text)) }));
    },
  });
}

/** Undefined with no script tool active. pi would leave a tool with senpi's exposure out of all reach. */
function scriptOnly(host: Host): Pick<HostTool, "exposure"> | undefined {
  const active = host.getActiveTools();
  if (active.includes("codemode")) return { exposure: "codemode" };
  if (!active.includes("eval")) return undefined;
  return isSenpi(host) ? { exposure: "eval" } : {};
}
