import type { ToolCall } from "../../../../evidence/call.ts";
import { entriesOf } from "../../../../runtime/saved/lines.ts";
import type { HistoryItem, ReplyItem } from "../../../../transcript/history.ts";
import { claudeOutcome, jobOutcome } from "../outcome.ts";
import { findBranch } from "./branch.ts";
import { type Block, blocksSchema, type Entry, entrySchema, textOf } from "./entries.ts";
import { parseRequest } from "./request.ts";

const INTERRUPTED = "[Request interrupted by user";
/** The model's name on a message that Claude Code wrote in its place. */
const NO_MODEL = "<synthetic>";
const LISTED_SKILL = /^- (\S+): (.*)$/gm;

/** The current branch of a Claude Code session. Rejects if the file cannot be read. */
export async function* readHistory(path: string): AsyncGenerator<HistoryItem> {
  yield* itemsAt(path, (await findBranch(path)).lines);
}

export async function* itemsAt(path: string, lines: ReadonlySet<number>): AsyncGenerator<HistoryItem> {
  const reader = new HistoryReader();
  for await (const { line, entry } of entriesOf(path, entrySchema)) if (lines.has(line)) yield* reader.read(entry);
  yield* reader.end();
}

/** A reply is saved one block a line, and results may come between those, so it is held until the next message. */
class HistoryReader {
  #reply: (ReplyItem & HistoryItem) | undefined;
  #results: HistoryItem[] = [];
  #notices: HistoryItem[] = [];
  readonly #skills = new Map<string, string>();

  read(entry: Entry): HistoryItem[] {
    const { type, uuid: id, timestamp: time, message, attachment } = entry;
    const blocks = message?.content ?? [];
    if (type === "assistant") return this.#readReply(entry, blocks);
    if (blocks.some((block) => block.type === "tool_result")) {
      this.#results.push(...blocks.flatMap((block) => this.#resultOf(entry, block)));
      return [];
    }
    if (entry.isCompactSummary) {
      return [...this.end(), { kind: "compaction", summary: textOf(blocks), firstKeptId: undefined, id, time }];
    }
    if (type === "user" && !entry.isMeta) this.#notices.push({ ...userItem(textOf(blocks)), id, time });
    if (attachment?.type === "queued_command") this.#notices.push({ ...userItem(textOf(attachment.prompt)), id, time });
    if (attachment?.type === "skill_listing") this.#notices.push({ ...this.#catalogue(attachment), id, time });
    return this.#reply ? [] : this.end();
  }

  end(): HistoryItem[] {
    const items = [...(this.#reply ? [this.#reply] : []), ...this.#results.splice(0), ...this.#notices.splice(0)];
    this.#reply = undefined;
    return items;
  }

  #readReply({ message, uuid, timestamp, isApiErrorMessage }: Entry, blocks: readonly Block[]): HistoryItem[] {
    if (message?.model === NO_MODEL && !isApiErrorMessage) return [];
    const id = message?.id ?? uuid;
    const ended = this.#reply?.id === id ? [] : this.end();
    const calls = blocks.flatMap(({ type, id, name, input }): ToolCall[] =>
      type === "tool_use" && id && name ? [{ id, tool: name, input }] : [],
    );
    const tokens = message?.usage;
    const usage = tokens && {
      promptTokens: tokens.input_tokens + tokens.cache_read_input_tokens + tokens.cache_creation_input_tokens,
      cacheReadTokens: tokens.cache_read_input_tokens,
    };
    this.#reply = {
      kind: "reply",
      id,
      time: this.#reply?.time ?? timestamp,
      text: [this.#reply?.text, textOf(blocks)].filter(Boolean).join("\n"),
      calls: [...(this.#reply?.calls ?? []), ...calls],
      interrupted: isApiErrorMessage,
      usage: () => usage,
    };
    return ended;
  }

  #resultOf({ uuid, timestamp, toolUseResult }: Entry, block: Block): HistoryItem[] {
    const call = this.#reply?.calls.find(({ id }) => id === block.tool_use_id);
    if (call === undefined) return [];
    const content = blocksSchema.parse(block.content);
    const text = textOf(content);
    const outcome = claudeOutcome(call, { text, isError: block.is_error, details: toolUseResult });
    const isAllText = content.every(({ type }) => type === "text");
    return [{ kind: "result", call, outcome, text, isAllText, id: uuid, time: timestamp }];
  }

  /** A later listing holds only the skills that are new. */
  #catalogue({ content = "", isInitial }: NonNullable<Entry["attachment"]>): HistoryItem {
    if (isInitial) this.#skills.clear();
    for (const [, name = "", description = ""] of content.matchAll(LISTED_SKILL)) this.#skills.set(name, description);
    const skills = [...this.#skills].map(([name, description]) => ({ name, description, path: undefined }));
    return { kind: "catalogue", skills, toolsAdded: [], toolsRemoved: [] };
  }
}

function userItem(text: string): HistoryItem {
  if (text.startsWith(INTERRUPTED)) return { kind: "reply", text: "", calls: [], interrupted: true };
  const outcome = text.startsWith("<task-notification>") ? jobOutcome(text) : undefined;
  if (outcome) return { kind: "notice", event: { type: "job-ended", outcome } };
  return { kind: "prompt", text, request: parseRequest(text) };
}
