import { entriesOf } from "../../../../runtime/saved/lines.ts";
import { entrySchema } from "./entries.ts";

/** Other lines, such as those of progress, may hang from any point of the conversation. */
const ENDS_A_BRANCH: ReadonlySet<string> = new Set(["user", "assistant", "attachment", "system"]);

interface Link {
  readonly id: string;
  readonly line: number;
  readonly parent: Link | undefined;
  /** The reply that the line is a block of, or holds a result for. */
  readonly replyId: string | undefined;
  readonly tools: readonly string[];
}

export interface Branch {
  readonly lines: ReadonlySet<number>;
  readonly tools: ReadonlySet<string>;
  readonly damaged: readonly number[];
}

/** Reads the file once to find the lines that lead to its last message. It keeps a few words a line, never the text. */
export async function findBranch(path: string): Promise<Branch> {
  const links: Link[] = [];
  const byId = new Map<string, Link>();
  const damaged: number[] = [];
  let leaf: Link | undefined;
  let isSubagent: boolean | undefined;
  for await (const { line, entry } of entriesOf(path, entrySchema, damaged)) {
    if (entry.uuid === undefined) continue;
    // Version 1 writes a subagent's lines among its parent's.
    isSubagent ??= entry.isSidechain;
    if (entry.isSidechain && !isSubagent) continue;
    const parentId = entry.logicalParentUuid ?? entry.parentUuid;
    // A damaged line takes its id with it, so its child follows the line above.
    const parent = parentId === null ? undefined : (byId.get(parentId ?? "") ?? leaf);
    const blocks = entry.message?.content ?? [];
    const isResult = blocks.some(({ type }) => type === "tool_result");
    const link = {
      id: entry.uuid,
      line,
      parent,
      replyId: isResult ? parent?.replyId : entry.message?.id,
      tools: blocks.flatMap(({ type, name }) => (type === "tool_use" && name) || []),
    };
    // Some messages are written again after a compaction or a resume.
    if (!byId.has(link.id)) links.push(link);
    byId.set(entry.uuid, link);
    if (ENDS_A_BRANCH.has(entry.type)) leaf = link;
  }

  const chain = new Set<Link>();
  for (let link = leaf; link !== undefined; link = link.parent) chain.add(link);
  // Each result hangs from its own call, so the chain passes by all but one of a reply's parallel calls.
  const replies = new Set([...chain].flatMap(({ replyId }) => replyId ?? []));
  const ids = new Set([...chain].map(({ id }) => id));
  const kept = links.filter(({ id, replyId }) => ids.has(id) || replies.has(replyId ?? ""));
  return {
    lines: new Set(kept.map(({ line }) => line)),
    tools: new Set(kept.flatMap(({ tools }) => tools)),
    damaged,
  };
}
