import { stampOfPath } from "../../lib/files/stamp.ts";
import type { Place } from "../../lib/paths/place.ts";
import { shortPath } from "../../lib/paths/resolve.ts";
import { errorMessage } from "../../lib/text/error.ts";
import { quoted } from "../../lib/text/quote.ts";
import { estimateTokens } from "../../lib/text/tokens.ts";
import { withCommas } from "../../lib/text/words.ts";
import { type Edit, type Pin, undoOf } from "../../transcript/edits.ts";
import { excerpt, type PinnedFile, readPinned } from "./files/pinned-files.ts";
import type { LineRange } from "./files/ranges.ts";

/** About 100 kB of code: twice what a harness's `read` gives at once. */
const MAX_FILE_TOKENS = 25_000;
/** Compaction cannot shrink pins, so they must leave the window most of its room. */
const MAX_TOTAL_TOKENS = 60_000;
const MAX_WINDOW_SHARE = 1 / 3;
const BODY = /^[^\n]*\n<file>\n(.*)\n<\/file>$/s;
export const DENIED = "a permission rule denies reading it";

/** A pinned file as the model gets it, or with `problem`, why it does not. */
export interface PinState extends PinnedFile {
  readonly body: string;
  readonly tokens: number;
}

export interface PinLimits {
  /** Why this file may not be pinned, if so. */
  refusal(file: PinnedFile): string | undefined;
  readonly contextWindow: number | undefined;
}

/** Reads pinned files, each again only when it has changed. */
export class PinReader {
  #known = new Map<string, { readonly stamp: string; readonly state: PinState }>();

  /** Earlier pins get the token budget first. Lines that several pins give count once. */
  async read(files: readonly PinnedFile[], limits: PinLimits): Promise<PinState[]> {
    const budget = Math.min(MAX_TOTAL_TOKENS, Math.floor((limits.contextWindow || Infinity) * MAX_WINDOW_SHARE));
    const known = this.#known;
    this.#known = new Map();
    let spent = 0;
    const places = new Set<string>();
    const states: PinState[] = [];
    for (const file of files) {
      const refused = limits.refusal(file);
      const stamp = JSON.stringify([file, refused ?? stampOfPath(file.path)]);
      const last = known.get(file.id);
      const state = last?.stamp === stamp ? last.state : await load(file, refused);
      this.#known.set(file.id, { stamp, state });
      const place = JSON.stringify([state.path, state.lines, state.problem]);
      if (places.has(place)) continue;
      places.add(place);
      const fits = spent + state.tokens <= budget;
      spent += fits ? state.tokens : 0;
      states.push(fits ? state : withheld(state, `pins may take ${withCommas(budget)} tokens in all; remove one`));
    }
    return states;
  }
}

function withheld(file: PinnedFile, problem: string): PinState {
  return { ...file, body: "", tokens: 0, problem };
}

async function load(file: PinnedFile, refused: string | undefined): Promise<PinState> {
  if (refused !== undefined) return withheld(file, refused);
  try {
    const { text, lines } = excerpt(await readPinned(file), file);
    const tokens = estimateTokens(text);
    if (tokens <= MAX_FILE_TOKENS) return { ...file, lines, body: text, tokens };
    const [size, limit] = [tokens, MAX_FILE_TOKENS].map(withCommas);
    return withheld(file, `it has about ${size} tokens, and the limit is ${limit}; pin a range of it`);
  } catch (error) {
    return withheld(file, errorMessage(error));
  }
}

function editId(id: string): string {
  return `pin:${id}`;
}

/** The text that the model has of a pinned file, if any. */
export function givenText(existing: readonly Pin[], id: string): string | undefined {
  return BODY.exec(existing.find((pin) => pin.id === editId(id))?.text ?? "")?.[1];
}

export function placeText(path: string, lines: LineRange | undefined, place: Place): string {
  return shortPath(path, place) + (lines ? `:${lines.from}-${lines.to}` : "");
}

/**
 * The edits that give the model these pins. An unchanged one stays where it is. A changed one moves to `anchor`, the
 * request's end, so that its next change costs little of the cache.
 */
export function pinEdits(states: readonly PinState[], existing: readonly Pin[], anchor: string, place: Place): Edit[] {
  const left = new Map(existing.map((pin) => [pin.id, pin]));
  const added = states.flatMap((state): Pin[] => {
    if (state.problem !== undefined) return [];
    const { path, lines, body } = state;
    const id = editId(state.id);
    const old = left.get(id);
    if (old?.path === path && BODY.exec(old.text)?.[1] === body && left.delete(id)) return [];
    const heading = `[jev] The user pinned ${quoted(placeText(path, lines, place), "name")}. Its text at this point:`;
    return [{ kind: "pin", id, anchor, path, text: `${heading}\n<file>\n${body}\n</file>` }];
  });
  return [...[...left.values()].map(undoOf), ...added];
}
