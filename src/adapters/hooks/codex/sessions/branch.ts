import { entriesOf } from "../../../../runtime/saved/lines.ts";
import { callOf } from "./calls.ts";
import { entrySchema, promptOf } from "./entries.ts";

export interface Branch {
  readonly lines: ReadonlySet<number>;
  readonly tools: ReadonlySet<string>;
  readonly damaged: readonly number[];
}

/** Reads the file once, to leave out the requests that the user took back and what a subagent inherited. */
export async function findBranch(path: string): Promise<Branch> {
  const lines: number[] = [];
  /** Where each prompt stands in `lines`. */
  const prompts: number[] = [];
  const tools = new Set<string>();
  const damaged: number[] = [];
  let firstOwn = 0;
  for await (const { line, entry } of entriesOf(path, entrySchema, damaged)) {
    const { payload, ordinal = firstOwn } = entry;
    firstOwn = payload.subagent_history_start_ordinal ?? firstOwn;
    if (ordinal < firstOwn || entry.metadata?.compaction_output) continue;
    if (payload.type === "thread_rolled_back" && payload.num_turns) {
      lines.length = prompts.splice(-payload.num_turns)[0] ?? lines.length;
    }
    if (promptOf(entry) !== undefined) prompts.push(lines.length);
    const call = callOf(payload);
    if (call) tools.add(call.tool);
    lines.push(line);
  }
  return { lines: new Set(lines), tools, damaged };
}
