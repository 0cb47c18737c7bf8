import { createClear } from "../judge/gate.ts";
import { errorMessage } from "../lib/text/error.ts";
import { quoteLine } from "../lib/text/quote.ts";
import { waitFor } from "../lib/wait.ts";
import type { Harness } from "./harness.ts";

/** About 4,000 tokens, which any model's window holds. */
const MAX_SENT_CHARS = 16_000;
const TIMEOUT_MS = 30_000;
const MAX_REASON_CHARS = 200;

interface SideQuestion {
  /** A bare or full id. Undefined means the session's model. */
  readonly model: string | undefined;
  /** Fixed words of ours. */
  readonly instructions: string;
  /** Redacted and cut here. */
  readonly text: string;
  readonly redact: (text: string) => string;
  readonly signal?: AbortSignal;
  readonly timeoutMs?: number;
}

/** `text` is a model's and must be made inert before it is shown. `reason` is safe to print. */
type SideAnswer =
  | { readonly ok: true; readonly text: string; readonly model: string }
  | { readonly ok: false; readonly reason: string };

/** One question to a model of the user's, outside the conversation and its cache. Never rejects. */
export async function askSideModel(harness: Pick<Harness, "askModel">, question: SideQuestion): Promise<SideAnswer> {
  const { signal, redact, timeoutMs = TIMEOUT_MS } = question;
  const stop = new AbortController();
  const asked = ask(harness, question, stop.signal).catch((error: unknown) => failure(error, redact));
  const ended = await waitFor(asked, timeoutMs, signal);
  if (ended === "done") return asked;
  stop.abort();
  return { ok: false, reason: ended === "late" ? `no answer came in ${timeoutMs / 1000} s` : "it was cancelled" };
}

async function ask(
  harness: Pick<Harness, "askModel">,
  question: SideQuestion,
  signal: AbortSignal,
): Promise<SideAnswer> {
  const { model, instructions, redact } = question;
  question.signal?.throwIfAborted();
  if (harness.askModel === undefined) throw new Error("this harness lets no plugin ask a model");
  const text = createClear(redact, MAX_SENT_CHARS)(question.text);
  return { ok: true, ...(await harness.askModel({ model, instructions, text, signal })) };
}

function failure(error: unknown, redact: (text: string) => string): SideAnswer {
  try {
    return { ok: false, reason: quoteLine(errorMessage(error), redact, MAX_REASON_CHARS) };
  } catch {
    return { ok: false, reason: "its error could not be redacted" };
  }
}
