import * as z from "zod";
import type { NoulQuestion } from "../judge/judge.ts";
import { cut } from "../lib/text/cut.ts";
import { SCHEMA_VERSION } from "./cases.ts";
import { type Fallback, fallbackFor } from "./choose.ts";
import { listsIn, redactedContext } from "./context-filter.ts";
import { pinReasons } from "./context-pins.ts";
import { fallbackAfter, LAYER_OFF } from "./decision.ts";
import type { Layer } from "./layer.ts";
import { commonInput, type Operation, omissible } from "./operation.ts";

/** Bounds the paid calls of one request. The oldest items are judged, since a harness drops those first. */
const MAX_EVALUATED = 256;
const MAX_BATCH = 32;
const PREVIEW_CHARS = 160;
const NEEDS_JUDGE: Fallback = { type: "low_confidence", reason: "demo cannot judge what a task still needs." };

const share = z.number().min(0).max(1);
const input = z.object({
  intent: z.string().trim().min(1).describe("The task that the context serves."),
  context: z.record(z.string(), z.unknown()).describe("Holds lists such as messages or tool_results."),
  batch_size: omissible(z.int().min(1)).describe("Items a call to the judge. By default, 8."),
  keep_threshold: omissible(share).describe("By default, 0.5."),
  min_confidence: omissible(share).describe("By default, 0.7."),
  ...commonInput,
});
type Request = z.output<typeof input>;

interface Item {
  readonly id: string;
  readonly text: string;
  readonly pins: readonly string[];
}

interface JudgedItems {
  readonly items: readonly Item[];
  /** The probability that an item is still needed, by id. */
  readonly needed?: ReadonlyMap<string, number>;
  readonly fallback?: Fallback;
}

export const compactionOperation: Operation<Request> = {
  name: "jev_shadow_compaction",
  description: "Reports which context items a task no longer seems to need. It changes and records nothing.",
  input,
  async run(request, layer, signal) {
    const { keep_threshold = 0.5, min_confidence = 0.7 } = request;
    const { items: found, needed, fallback } = await judgeItems(request, layer, signal);
    const items = found.map(({ id, text, pins }) => {
      const probability = needed?.get(id) ?? null;
      const droppable = probability !== null && probability < keep_threshold && 1 - probability >= min_confidence;
      const judged = probability === null ? "not judged" : droppable ? "no longer needed" : "may be needed";
      return {
        id,
        pinned: pins.length > 0,
        preview: cut(text, PREVIEW_CHARS),
        probability,
        reason: pins.length > 0 ? `pinned: ${pins.join(", ")}` : judged,
        decision: droppable ? "drop_candidate" : "keep",
      };
    });
    const retained = items.filter(({ decision }) => decision === "keep").length;
    return {
      schema_version: SCHEMA_VERSION,
      mode: "jev_shadow",
      status: fallback ? "fallback" : "judged",
      fallback: fallback ?? null,
      changed: false,
      candidate_count: items.length,
      evaluated_count: needed?.size ?? 0,
      protected_count: items.filter(({ pinned }) => pinned).length,
      retained_count: retained,
      droppable_count: items.length - retained,
      items,
    };
  },
};

/** After any fault every item is kept. */
async function judgeItems(request: Request, layer: Layer, signal: AbortSignal): Promise<JudgedItems> {
  if (!layer.settings.enabled) return { items: [], fallback: LAYER_OFF };
  let items: Item[];
  try {
    items = listsIn(redactedContext(request.context, layer.redact)).flatMap(([name, list]) =>
      list.map((value, position) => ({
        id: `${name}:${position}`,
        text: typeof value === "string" ? value : JSON.stringify(value),
        pins: pinReasons(value),
      })),
    );
  } catch (error) {
    return { items: [], fallback: fallbackAfter(error, layer.redact) };
  }
  const judge = layer.judge(request.provider);
  if (judge.provider === "local") return { items, fallback: NEEDS_JUDGE };

  const waiting = items.filter(({ pins }) => pins.length === 0).slice(0, MAX_EVALUATED);
  const needed = new Map<string, number>();
  while (waiting.length > 0) {
    const batch = waiting.splice(0, Math.min(request.batch_size ?? 8, MAX_BATCH));
    const state = { intent: request.intent, ...Object.fromEntries(batch.map(({ text }, at) => [`item_${at}`, text])) };
    const questions = Object.fromEntries(batch.map((_, at) => [`keep_${at}`, stillNeeded(`item_${at}`)]));
    const { judgment } = await judge.ask(state, questions, signal);
    if (judgment.kind === "unavailable") return { items, fallback: fallbackFor(judgment.fault) };
    for (const [at, { id }] of batch.entries()) {
      const answer = judgment.answers[`keep_${at}`];
      if (answer?.type === "noul") needed.set(id, answer.probability);
      else return { items, fallback: { type: "malformed_response", reason: `The judge gave no answer for ${id}.` } };
    }
  }
  return { items, needed };
}

function stillNeeded(field: string): NoulQuestion {
  return {
    type: "noul",
    instructions: `Is ${field} still needed to carry out the intent?`,
    criteria: { true: "It holds a fact, decision or result that the task depends on.", false: "It can be forgotten." },
  };
}
