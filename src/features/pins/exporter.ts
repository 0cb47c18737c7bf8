import { setImmediate as pause } from "node:timers/promises";
import { cut, cutAtWord } from "../../lib/text/cut.ts";
import { type Part, partText, type SessionFacts } from "./files/parts.ts";
import { isSameRange } from "./files/ranges.ts";
import type { SessionFiles } from "./files/session-files.ts";

const PREVIEW_CHARS = 200;
/** What is redacted before the cut, so that a secret which starts inside a preview is seen whole. */
const REDACTED_CHARS = 2000;
/** The end of the redacted stretch may hold the start of a secret, so this much of it is never shown. */
const EDGE_CHARS = 200;
/** The longest that the agent is kept waiting by a first export of a long session. */
const SLICE_MS = 4;

/** Writes a session's export, and works only on the parts that changed since the last. */
export class Exporter {
  readonly #files: SessionFiles;
  readonly #redact: (text: string) => string;
  #texts = new Map<string, { readonly part: Part; readonly text: string }>();

  constructor(files: SessionFiles, redact: (text: string) => string) {
    this.#files = files;
    this.#redact = redact;
  }

  async write(parts: readonly Part[], title: string | undefined, terms: SessionFacts): Promise<void> {
    const texts = new Map<string, { part: Part; text: string }>();
    let sliceStart = performance.now();
    for (const part of parts) {
      const last = this.#texts.get(part.id);
      texts.set(part.id, last && isSame(last.part, part) ? last : { part, text: this.#text(part) });
      if (performance.now() - sliceStart < SLICE_MS) continue;
      await pause();
      sliceStart = performance.now();
    }
    this.#texts = texts;
    await this.#files.writeExport(
      Array.from(texts.values(), ({ text }) => text),
      title && this.#short(title),
      terms,
    );
  }

  #text(part: Part): string {
    return partText({ ...part, title: this.#short(part.title), preview: this.#short(part.preview) }, this.#files.id);
  }

  #short(text: string): string {
    try {
      const redacted = this.#redact(cutAtWord(text, REDACTED_CHARS));
      const safeChars = text.length > REDACTED_CHARS ? redacted.length - EDGE_CHARS : PREVIEW_CHARS;
      return cut(redacted, Math.min(safeChars, PREVIEW_CHARS));
    } catch {
      return "";
    }
  }
}

function isSame(one: Part, other: Part): boolean {
  const keys = ["standing", "path", "tokens", "title", "preview"] as const;
  return keys.every((key) => one[key] === other[key]) && isSameRange(one.lines, other.lines);
}
