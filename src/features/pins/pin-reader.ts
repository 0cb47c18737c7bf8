import { stampOfPath } from "../../lib/files/stamp.ts";
import type { Place } from "../../lib/paths/place.ts";
import { shortPath } from "../../lib/paths/resolve.ts";
import { errorMessage } from "../../lib/text/error.ts";
import { quoted } from "../../lib/text/quote.ts";
import { estimateTokens } from "../../lib/text/tokens.ts";
import { withCommas } from "../../lib/text/words.ts";
import { type Edit, type Pin, undoOf } from "../../transcript/edits.ts";
import type { Bans } from "../permissions/bans.ts";
import { excerpt, fileKey, type PinnedFile, readPinned } from "./files/pinned-files.ts";
import { holdsRange, type LineRange } from "./files/ranges.ts";

/** About 100 kB of code: twice what a harness's `read` gives at once. */
const MAX_FILE_TOKENS = 25_000;
/** Compaction cannot shrink pins, so they must leave the window most of its room. */
const MAX_TOTAL_TOKENS = 60_000;
const MAX_WINDOW_SHARE = 1 / 3;
const BODY = /^[^\n]*\n<file>\n(.*)\n<\/file>$/s;
const DENIED = "a permission rule denies reading it";
/** The one reason for leaving a pin out that costs the model nothing. */
export const COVERED = "another pin already gives these lines";

/** A pinned file as the model gets it, or with `problem`, why it does not. */
export interface PinState extends PinnedFile {
  readonly body: string;
  readonly tokens: number;
}

export interface PinLimits {
  readonly bans: Pick<Bans, "covering">;
  /** Whether the permission presets allow it. */
  mayRead(path: string): boolean;
  readonly contextWindow: number | undefined;
}

/** Decides what each pin sends, for the plugin and the editor alike. A file is read again only when it has changed. */
export class PinReader {
  #known = new Map<string, { readonly stamp: string; readonly state: PinState }>();

  async read(files: readonly PinnedFile[], limits: PinLimits): Promise<PinState[]> {
    const known = this.#known;
    this.#known = new Map();
    const states: PinState[] = [];
    for (const file of files) {
      const refused = refusalOf(file, limits);
      const stamp = JSON.stringify([file, refused ?? stampOfPath(file.path)]);
      const last = known.get(file.id);
      const state = last?.stamp === stamp ? last.state : await load(file, refused);
      this.#known.set(file.id, { stamp, state });
      states.push(state);
    }
    const budget = Math.min(MAX_TOTAL_TOKENS, Math.floor((limits.contextWindow || Infinity) * MAX_WINDOW_SHARE));
    return withinBudget(withoutRepeats(states), budget);
  }
}

/** What would become of `added`, if they were pinned beside the files that are `sent` now. */
export async function tryPins(
  added: readonly PinnedFile[],
  sent: readonly PinnedFile[],
  limits: PinLimits,
): Promise<PinState[]> {
  const reader = new PinReader();
  const replaced = new Set((await reader.read(added, limits)).map(placeKey));
  const staying = sent.filter((file) => !replaced.has(placeKey(file)));
  const ids = new Set(added.map(({ id }) => id));
  return (await reader.read([...staying, ...added], limits)).filter(({ id }) => ids.has(id));
}

/** The model gets these lines, from this pin or from a wider one. */
export function isGiven({ problem }: PinState): boolean {
  return problem === undefined || problem === COVERED;
}

function refusalOf({ path }: PinnedFile, { bans, mayRead }: PinLimits): string | undefined {
  const ban = bans.covering(path);
  if (ban) return `it is banned by ${ban}`;
  return mayRead(path) ? undefined : DENIED;
}

function placeKey({ path, lines }: PinnedFile): string {
  return JSON.stringify([fileKey(path), lines?.from, lines?.to]);
}

/** Of the pins that name the same lines of one file, the first. For a whole file, the first that may be sent. */
function withoutRepeats(states: readonly PinState[]): PinState[] {
  const byPlace = new Map<string, PinState>();
  for (const state of states) {
    // A range whose text is lost keeps its old numbers, at which another pin may hold other text.
    const key = placeKey(state) + (state.lines ? (state.problem ?? "") : "");
    const first = byPlace.get(key);
    if (first === undefined || (first.problem !== undefined && state.problem === undefined)) byPlace.set(key, state);
  }
  return [...byPlace.values()];
}

/** Earlier pins get the budget first. A pin that lies within another is sent only if that one is not. */
function withinBudget(states: readonly PinState[], budget: number): PinState[] {
  const sentByFile = new Map<string, PinState[]>();
  const problems = new Map<PinState, string>();
  let spent = 0;
  for (const state of states.filter(({ problem }) => problem === undefined)) {
    const key = fileKey(state.path);
    const sent = sentByFile.get(key) ?? [];
    const within = sent.filter(({ lines }) => holdsRange(state.lines, lines));
    const cost = within.reduce((rest, { tokens }) => rest - tokens, state.tokens);
    if (sent.some(({ lines }) => holdsRange(lines, state.lines))) problems.set(state, COVERED);
    else if (spent + cost > budget)
      problems.set(state, `pins may take ${withCommas(budget)} tokens in all; remove one`);
    else {
      spent += cost;
      for (const narrower of within) problems.set(narrower, COVERED);
      sentByFile.set(key, [...sent.filter((one) => !within.includes(one)), state]);
    }
  }
  return states.map((state) => {
    const problem = problems.get(state);
    return problem === undefined ? state : withheld(state, problem);
  });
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
