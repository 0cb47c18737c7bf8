import { toolPath } from "../../lib/paths/opened.ts";
import type { Place } from "../../lib/paths/place.ts";
import type { Action, Replacement } from "../action.ts";
import type { Outcome } from "../call.ts";
import type { ChangedText } from "../weakening/comparison.ts";
import { replacementsInPatch } from "./replacements.ts";

/** More calls than lie between a failure and its mend. The texts are the harness's own strings, so they cost little. */
const KEPT_CALLS = 300;

/** A file's whole text, a change to part of it, or neither: a change that the call does not spell out. */
interface SeenText {
  readonly turn: number;
  readonly path: string;
  readonly whole?: string;
  readonly replacements?: readonly Replacement[];
  readonly isRead?: true;
}

/** What calls' own arguments and results show of files' texts. It stands in where no work tree is observed. */
export class EditedTexts {
  readonly #place: Place;
  #seen: SeenText[] = [];

  constructor(place: Place) {
    this.#place = place;
  }

  add(turn: number, action: Action, outcome: Outcome): void {
    if (outcome.status !== "ok") return;
    for (const seen of this.#seenIn(action, outcome)) this.#seen.push({ ...seen, turn });
    if (this.#seen.length > 2 * KEPT_CALLS) this.#seen = this.#seen.slice(-KEPT_CALLS);
  }

  /** How a file has changed since the end of a turn. */
  since(turn: number, path: string): Pick<ChangedText, "before" | "after" | "partial"> {
    const all = this.#seen.filter((seen) => seen.path === path);
    // A read that comes before the first change shows the file as it was.
    const firstChange = all.findIndex((seen) => seen.turn > turn && !seen.isRead);
    const later = firstChange < 0 ? [] : all.slice(firstChange);
    const before = wholeText(all.slice(0, all.length - later.length));
    const after = wholeText(all);
    if (before !== undefined && after !== undefined) return { before, after };
    return { ...fragments(later.flatMap(({ replacements = [] }) => replacements)), partial: true };
  }

  /** A file's latest text, if the calls show all of it. */
  latest(path: string): string | undefined {
    return wholeText(this.#seen.filter((seen) => seen.path === path));
  }

  #seenIn(action: Action, { text, isFileText }: Outcome): Omit<SeenText, "turn">[] {
    const { lines, patch, replacements = [], content: whole } = action;
    if (lines !== undefined) {
      const isWhole = isFileText && lines.from === 1 && lines.to === undefined;
      return isWhole ? [{ path: lines.path, whole: text, isRead: true }] : [];
    }
    if (patch !== undefined) {
      const patched = replacementsInPatch(patch.text);
      return Array.from(patched, ([path, hunks]) => ({ path: toolPath(path, this.#place), replacements: hunks }));
    }
    return action.writes.map((path) => (replacements.length > 0 ? { path, replacements } : { path, whole }));
  }
}

function wholeText(seen: readonly SeenText[]): string | undefined {
  return seen.reduce<string | undefined>(
    (text, { whole, replacements }) => (replacements ? replacements.reduce(replaced, text) : whole),
    undefined,
  );
}

function replaced(text: string | undefined, { before, after }: Replacement): string | undefined {
  return text?.includes(before) ? text.replace(before, () => after) : undefined;
}

/** The net change: an edit of what an earlier one wrote is folded into it. */
function fragments(replacements: readonly Replacement[]): Replacement {
  return replacements.reduce(
    (net, next) => {
      const after = next.before === "" ? undefined : replaced(net.after, next);
      if (after !== undefined) return { before: net.before, after };
      return { before: `${net.before}${next.before}\n`, after: `${net.after}${next.after}\n` };
    },
    { before: "", after: "" },
  );
}
