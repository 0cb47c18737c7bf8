import { resolve } from "node:path";
import type { IndexedCall } from "../calls.ts";
import { type Edit, type Stub, stubOf, undoOf } from "../edits.ts";
import type { Bans } from "./bans.ts";
import { sift } from "./sift.ts";

const REFUSAL = "[jev] Not run: it could show";
/** A name that opens a line of a search's output, which a script may have printed inside JSON. */
const LABEL = /(?<=^|\n|\\n|")[^\s"\\:]{1,300}(?=:)/g;

export function refusal(ban: string): string {
  return `${REFUSAL} ${ban}, which the user banned from the context. Name other files explicitly; do not read it another way.`;
}

/** The id that a result has in the export and the blacklist. */
export function partIdOf({ id }: IndexedCall): string {
  return `prt_${id}`;
}

interface Withholding {
  readonly bans: Bans;
  readonly removed: ReadonlySet<string>;
  /** The project's root. */
  readonly root: string;
}

/** The edits that bring these calls' stubs in line with the bans and the blacklist. None when they already are. */
export function stubEdits(calls: readonly IndexedCall[], standing: readonly Stub[], wishes: Withholding): Edit[] {
  const present = new Map(standing.map((stub) => [stub.id, stub]));
  return calls.flatMap((call) => {
    const edits: Edit[] = [];
    const oldBan = present.get(`ban:${call.anchor}`);
    const ban = banStubOrClosed(call, wishes, present.has(`prune:${call.anchor}`));
    if (ban && (ban.text !== oldBan?.text || ban.reason !== oldBan.reason)) edits.push(ban);
    // While its ban lasts a stub stays, even if the link or the file that led to it has gone.
    if (!ban && oldBan && !wishes.bans.patterns.includes(oldBan.reason ?? "")) edits.push(undoOf(oldBan));

    const oldRemoval = present.get(`removed:${call.anchor}`);
    const isRemoved = wishes.removed.has(partIdOf(call));
    // Of two stubs on one result the later shows, and a sifted text must not replace a removal.
    if (isRemoved && oldRemoval && edits.length > 0) edits.push(undoOf(oldRemoval));
    if (isRemoved && (!oldRemoval || edits.length > 0))
      edits.push(stubOf(call.anchor, "removed", { text: notice(call, "removed this result") }));
    if (!isRemoved && oldRemoval) edits.push(undoOf(oldRemoval));
    return edits;
  });
}

function notice({ outcome }: IndexedCall, what: string): string {
  return `[jev] The user ${what} from the context. The call ${outcome.status === "failed" || outcome.status === "refused" ? "failed" : "ran"}.`;
}

/** A result that cannot be checked stays out. */
function banStubOrClosed(call: IndexedCall, wishes: Withholding, isPruned: boolean): Stub | undefined {
  try {
    return banStub(call, wishes, isPruned);
  } catch {
    const text = "[jev] This result could not be checked against the user's bans, so it is left out.";
    return stubOf(call.anchor, "ban", { text, reason: wishes.bans.patterns[0] });
  }
}

function banStub(indexed: IndexedCall, { bans, root }: Withholding, isPruned: boolean): Stub | undefined {
  if (bans.patterns.length === 0) return undefined;
  const { anchor, call, action, outcome, turn } = indexed;
  if (outcome.text.startsWith(REFUSAL)) return undefined;
  const whole = (reason: string): Pick<Stub, "text" | "reason"> => ({
    reason,
    text: notice(indexed, `banned ${reason}`),
  });

  const carriesText = action.kind === "edit" || action.commands.some(({ stdin }) => stdin !== undefined);
  const written = carriesText ? bans.covering(...action.writes) : undefined;
  if (written) {
    const input = Object.fromEntries(
      Object.entries(call.input).map(([key, value]) => [key, /path$/i.test(key) ? value : blank(value)]),
    );
    return stubOf(anchor, "ban", { ...whole(written), call: { anchor: turn.anchor, id: call.id, input } });
  }
  const shown = bans.against(call, action) ?? (action.kind === "script" ? shownByScript(indexed, bans) : undefined);
  if (shown) return stubOf(anchor, "ban", whole(shown));
  const sifted = sift(outcome.text, action, bans, root);
  // The sifted text would bring back all the rest of a result that has been pruned.
  return sifted && stubOf(anchor, "ban", isPruned ? whole(sifted.ban) : { reason: sifted.ban, text: sifted.text });
}

function blank(value: unknown): unknown {
  if (typeof value === "string") return "[banned]";
  return Array.isArray(value) ? [] : typeof value === "object" ? {} : value;
}

/** For a script that ran before the ban. Without a record of its calls, the words of its code stand in for them. */
function shownByScript({ call, inner, outcome }: IndexedCall, bans: Bans): string | undefined {
  if (outcome.text.includes(REFUSAL)) return undefined;
  const words =
    inner.length > 0 ? [] : (String(call.input.code).match(/[^\s"'`\\;|(){},]*[./][^\s"'`\\;|(){},]*/g) ?? []);
  const named = [...words, ...(outcome.text.match(LABEL) ?? [])].map((name) => resolve(bans.place.cwd, name));
  return bans.covering(...inner.flatMap(({ reads }) => reads), ...named);
}
