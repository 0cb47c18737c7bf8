import type * as z from "zod";
import { describeIssues, toolParameters } from "../lib/text/schema.ts";
import type { HarnessTool } from "./harness.ts";
import type { Session } from "./session.ts";

interface Tool<Input> extends Omit<HarnessTool, "parameters" | "run"> {
  readonly input: z.ZodType<Input>;
  /** Gives the text for the model. Throw to fail. */
  run(input: Input, call: Parameters<HarnessTool["run"]>[1]): Promise<string>;
}

/** Offers the model a tool, where the harness can. Call it only from a feature's `start`. */
export function registerTool<Input>(session: Session, { input: schema, run, ...described }: Tool<Input>): void {
  session.harness.registerTool?.({
    ...described,
    parameters: toolParameters(schema),
    async run(given, call) {
      // A harness may keep a tool across a switch to a session that does not register it.
      if (session.closed) throw new Error(`${described.name} is off in this session.`);
      const input = schema.safeParse(given);
      if (!input.success) throw new Error(describeIssues(input.error.issues, "input"));
      return run(input.data, call);
    },
  });
}
