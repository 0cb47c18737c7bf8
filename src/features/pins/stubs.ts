import { quoted } from "../../lib/text/quote.ts";
import { type Edit, type Stub, stubOf, undoOf } from "../../transcript/edits.ts";
import { RECALL_TOOL } from "../../transcript/recall.ts";
import type { IndexedCall } from "../../transcript/turn.ts";
import type { Bans } from "../permissions/bans.ts";
import type { Enforcer, PastResult } from "../permissions/enforcer.ts";
import { type FilteredText, withNotice } from "../permissions/text/filter.ts";

export const FILTERED_ENDING = "from files that the user banned left out.";
/** Opens every refusal of ours. */
const NOT_RUN = "[jev] Not run";

export function refusal(ban: string, narrowing = "Name other files explicitly"): string {
  return `${NOT_RUN}: it could show ${quoted(ban, "name")}, which the user banned from the context. ${narrowing}; do not read it another way.`;
}

/** The id that a result has in the export and the blacklist. */
export function partIdOf({ id }: IndexedCall): string {
  return `prt_${id}`;
}

interface StubRules {
  readonly bans: Bans;
  readonly removed: ReadonlySet<string>;
  /** The enforcer of `bans`. */
  readonly enforcer: Enforcer;
  /** The result was filtered under these very bans when it came. */
  isFiltered(call: IndexedCall): boolean;
}

/** The edits that bring these calls' stubs in line with the bans and the blacklist. None when they already are. */
export async function stubEdits(
  calls: readonly IndexedCall[],
  existing: readonly Stub[],
  rules: StubRules,
): Promise<Edit[]> {
  const present = new Map(existing.map((stub) => [stub.id, stub]));
  const banned = await banStubs(calls, rules, ({ anchor }) => present.has(`prune:${anchor}`));
  return calls.flatMap((call) => {
    const edits: Edit[] = [];
    const oldBan = present.get(`ban:${call.anchor}`);
    const ban = banned.get(call);
    if (ban && (ban.text !== oldBan?.text || ban.reason !== oldBan.reason)) edits.push(ban);
    // While its ban lasts a stub stays, even if the link or the file that led to it has gone.
    if (!ban && oldBan && !rules.bans.patterns.includes(oldBan.reason ?? "")) edits.push(undoOf(oldBan));

    const oldRemoval = present.get(`removed:${call.anchor}`);
    const isRemoved = rules.removed.has(partIdOf(call));
    // Of two stubs on one result the later shows, and a filtered text must not replace a removal.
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

async function banStubs(
  calls: readonly IndexedCall[],
  { bans, enforcer, isFiltered }: StubRules,
  isPruned: (call: IndexedCall) => boolean,
): Promise<Map<IndexedCall, Stub>> {
  const stubs = new Map<IndexedCall, Stub>();
  if (bans.patterns.length === 0) return stubs;
  const ran = calls.filter(({ outcome }) => !outcome.text.startsWith(NOT_RUN));
  for (const call of ran) {
    const written = writtenStub(call, bans);
    if (written) stubs.set(call, written);
  }
  // The live filter cannot tell which calls a recall repeats, so a recall is always checked here.
  const unchecked = ran.filter((each) => !stubs.has(each) && (each.call.tool === RECALL_TOOL || !isFiltered(each)));
  const leaveOut = (call: IndexedCall): void => {
    const text = "[jev] This result could not be checked against the user's bans, so it is left out.";
    stubs.set(call, stubOf(call.anchor, "ban", { text, reason: bans.patterns[0] }));
  };
  const found = await enforcer.review(unchecked.map(pastResult)).catch(() => undefined);
  for (const [at, call] of unchecked.entries()) {
    const finding = found?.[at];
    if (found === undefined) leaveOut(call);
    // The filtered text would bring back all the rest of a result that has been pruned.
    else if (finding)
      stubs.set(
        call,
        stubOf(
          call.anchor,
          "ban",
          "text" in finding && !isPruned(call) ? filteredStub(finding) : bannedStub(call, finding.rule),
        ),
      );
  }
  return stubs;
}

export function pastResult({ call, action, outcome, inner }: IndexedCall): PastResult {
  return { call, action, text: outcome.text, innerReads: inner.flatMap(({ reads }) => reads) };
}

function filteredStub(filtered: FilteredText): Pick<Stub, "text" | "reason"> {
  return { reason: filtered.rule, text: withNotice(filtered, FILTERED_ENDING) };
}

function bannedStub(call: IndexedCall, reason: string): Pick<Stub, "text" | "reason"> {
  return { reason, text: notice(call, `banned ${quoted(reason, "name")}`) };
}

/** An edit's arguments hold the file's text too. */
function writtenStub(indexed: IndexedCall, bans: Bans): Stub | undefined {
  const { anchor, call, action, turn } = indexed;
  const carriesText = action.kind === "edit" || action.commands.some(({ stdin }) => stdin !== undefined);
  const written = carriesText ? bans.covering(...action.writes) : undefined;
  if (written === undefined) return undefined;
  const input = Object.fromEntries(
    Object.entries(call.input).map(([key, value]) => [
      key,
      action.typedPaths.some((path) => path === value) ? value : blank(value),
    ]),
  );
  return stubOf(anchor, "ban", { ...bannedStub(indexed, written), call: { anchor: turn.anchor, id: call.id, input } });
}

function blank(value: unknown): unknown {
  if (typeof value === "string") return "[banned]";
  return Array.isArray(value) ? [] : typeof value === "object" ? {} : value;
}
