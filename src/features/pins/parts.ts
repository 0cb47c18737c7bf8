import { estimateTokens } from "../../lib/text/tokens.ts";
import type { ContextWindow } from "../../transcript/context-window.ts";
import type { Stub } from "../../transcript/edits.ts";
import { RECALL_TOOL } from "../../transcript/recall.ts";
import type { IndexedCall } from "../../transcript/turn.ts";
import type { Part, PartStatus } from "./files/parts.ts";
import type { LineRange } from "./files/ranges.ts";
import type { PinState } from "./pin-reader.ts";
import { FILTERED_ENDING, partIdOf } from "./stubs.ts";

const STATUS_BY_CAUSE = { ban: "banned", removed: "removed", prune: "pruned" } as const;

const described = new WeakMap<IndexedCall, Part>();

/** The results that the harness has not compacted away, then the pins. Texts are raw: redact before showing them. */
export function partsOf(window: ContextWindow, pins: readonly PinState[]): Part[] {
  const calls = window.turns.flatMap((turn) => turn.calls);
  const results = calls.map((call) => {
    const part = described.get(call) ?? describe(call);
    described.set(call, part);
    const stub = window.stubs.get(call.anchor);
    if (stub && isFiltered(stub)) {
      const standing: PartStatus = window.shows(call.turn) ? "held" : "pruned";
      return { ...part, standing, tokens: estimateTokens(stub.text), preview: stub.text };
    }
    const standing: PartStatus = stub ? STATUS_BY_CAUSE[stub.cause] : window.shows(call.turn) ? "held" : "pruned";
    if (standing === "held") return part;
    return standing === "pruned" ? { ...part, standing } : { ...part, standing, title: part.tool, preview: "" };
  });
  return [...results, ...pins.map(pinPart)];
}

/** The model still has such a result, but for some lines. */
function isFiltered({ cause, text }: Stub): boolean {
  return cause === "ban" && text.includes(FILTERED_ENDING);
}

export function pinPart({ id, path, lines, fingerprint, tokens, body, problem }: PinState): Part {
  const standing = problem === undefined ? "pinned" : "withheld";
  return { id, tool: "read", standing, path, lines, fingerprint, tokens, title: problem ?? "pinned", preview: body };
}

function describe(indexed: IndexedCall): Part {
  const { call, outcome, tokens, timestamp } = indexed;
  // A recall has the action of the call that it repeats.
  const subject = call.tool === RECALL_TOOL ? undefined : indexed.action.subject;
  return {
    id: partIdOf(indexed),
    tool: call.tool,
    standing: "held",
    ...(outcome.status === "ok" && fileShown(indexed)),
    tokens,
    title: subject ?? call.tool,
    preview: outcome.text,
    callId: call.id,
    time: timestamp,
    failed: outcome.status === "failed" || outcome.status === "refused",
  };
}

/** The one file whose text is this result: a `read`, or a plain `cat`, `head` or `sed -n`. */
function fileShown({ action, outcome }: IndexedCall): { path: string; lines?: LineRange } | undefined {
  const [path, ...others] = action.reads;
  if (path === undefined || others.length > 0 || action.writes.length > 0) return undefined;
  const from = (first: number, text: string): LineRange => ({ from: first, to: first + countLines(text) - 1 });
  if (action.kind === "read") {
    const { path: file = path, from: first = 1, to = first } = action.lines ?? {};
    if (file !== path) return { path: file, lines: { from: first, to } };
    if (outcome.lines) return { path, lines: outcome.lines };
    if (outcome.trailer) return { path, lines: from(first, `${outcome.text.slice(0, -outcome.trailer.length)}\n`) };
    return first === 1 ? { path } : { path, lines: from(first, outcome.text) };
  }
  const [command, ...more] = action.commands.filter(({ program }) => program !== "cd");
  if (command === undefined || more.length > 0) return undefined;
  if (command.program === "cat") return { path };
  if (command.program === "head") return { path, lines: from(1, outcome.text) };
  const first = command.program === "sed" ? /^-n (\d+),\d+p /.exec(command.args.join(" "))?.[1] : undefined;
  return first ? { path, lines: from(Number(first), outcome.text) } : undefined;
}

function countLines(text: string): number {
  let count = 1;
  for (let at = text.indexOf("\n"); at >= 0 && at < text.length - 1; at = text.indexOf("\n", at + 1)) count += 1;
  return count;
}
