import type { Action } from "../../evidence/action.ts";
import type { ToolCall } from "../../evidence/call.ts";
import type { AgentPlace } from "../../evidence/vocabulary.ts";
import { realPath } from "../../lib/paths/resolve.ts";
import { oneAtATime } from "../../lib/wait.ts";
import { gitRootOf } from "./below.ts";
import { needsOf } from "./needs.ts";
import type { Objection, Terms } from "./policy.ts";
import { onlyPatches } from "./text/compared.ts";
import { type Filtered, filterTexts, type Printed } from "./text/filter.ts";
import { type Known, Look } from "./text/look.ts";
import { TextOnDisk } from "./text/on-disk.ts";
import { exposes, mayComeFromAnywhere, mayHoldText, type Result, repeatsUnseenCalls } from "./text/reach.ts";
import type { Protected, Unread } from "./text/source.ts";
import type { Touch } from "./touch.ts";
import { named } from "./wording.ts";

/** What an enforcer holds a session to: a preset's rules, or the bans. */
export interface Restrictions extends Protected {
  readonly place: AgentPlace;
  readonly terms: Terms;
  /** False when there are no rules at all. */
  readonly restricts: boolean;
  mayRead(path: string): boolean;
  /** What the call's words and the files' names settle. */
  objection(call: ToolCall, action: Action): Objection | undefined;
}

export interface PastResult extends Result {
  /** The files that its own calls read, if it is a script. */
  readonly innerReads: readonly string[];
}

const NOTHING = { named: [], folders: [], exposedTo: [], unread: [], isLenient: false };

/** Lets a call run where its output can be checked against the protected files' own text, and then checks it. */
export class Enforcer {
  readonly #rules: Restrictions;
  readonly #mayRead: (path: string) => boolean;
  readonly #known: Known;
  /** By call, the text past the limits that it could print when it began. It may have deleted some since. */
  readonly #reached = new Map<string, readonly Unread[]>();
  readonly #enqueue = oneAtATime();

  /** `mayRead` knows of every restriction: a file that another one protects is no allowed file. */
  constructor(rules: Restrictions, mayRead: (path: string) => boolean) {
    this.#rules = rules;
    this.#mayRead = (path) => rules.mayRead(path) && mayRead(path);
    const root = realPath(gitRootOf(rules.place.cwd) ?? rules.place.cwd);
    this.#known = { root, paths: rules, onDisk: new TextOnDisk(rules), inGit: new Map() };
  }

  async objection(call: ToolCall, action: Action): Promise<Objection | undefined> {
    const objection = this.#rules.objection(call, action);
    const touches = objection ? [] : this.#reads({ call, action }, false).filter(isLeftToText);
    if (touches.length === 0) return objection;
    // Also keeps the text of a file that the call goes on to change.
    return this.#looking(async (look) => {
      const unread = await look.unread(touches);
      if (unread.length > 0) this.#reached.set(call.id, unread);
      else this.#reached.delete(call.id);
      return firstUnsettled(touches, look);
    });
  }

  /** For results from before these rules: what may be shown of each, or only a rule where none of it may. */
  async review(results: readonly PastResult[]): Promise<(Filtered | { readonly rule: string } | undefined)[]> {
    if (results.length === 0 || this.#rules.reach.length === 0) return [];
    const rules = await this.#looking(async (look) => {
      const found: (string | undefined)[] = [];
      for (const result of results) {
        const inner = result.innerReads.map((path) => this.#rules.ruleFor(realPath(path))).find(Boolean);
        const named = inner ?? this.#rules.objection(result.call, result.action)?.rule;
        found.push(named ?? (await firstUnsettled(this.#reads(result, true).filter(isLeftToText), look))?.rule);
      }
      return found;
    });
    const filtered = await this.#filter(
      results.map((result, at) => (rules[at] ? { ...result, text: "" } : result)),
      true,
    );
    return rules.map((rule, at) => (rule === undefined ? filtered[at] : { rule }));
  }

  /** For each result, what may be shown of it. Undefined where that is all of it. */
  filter(results: readonly Result[]): Promise<(Filtered | undefined)[]> {
    return this.#filter(results, false);
  }

  /** The patterns under which some text is past the limits. */
  unchecked(): Promise<string[]> {
    return this.#looking(async () => [...new Set(this.#unreadText().map(({ rule }) => rule))]);
  }

  async #filter(results: readonly Result[], arePast: boolean): Promise<(Filtered | undefined)[]> {
    const { vocabulary } = this.#rules.place;
    const holdsText = (result: Result): boolean => mayHoldText(result, vocabulary);
    if (this.#rules.reach.length === 0 || !results.some(holdsText)) return results.map(() => undefined);
    return this.#looking(async (look) => {
      const { root, onDisk, inGit } = this.#known;
      const calls = new Map(results.filter(holdsText).map((result) => [result.call, result]));
      const touches = new Map(Array.from(calls, ([call, result]) => [call, this.#reads(result, arePast)]));
      if ([...calls.values()].some((result) => repeatsUnseenCalls(result, arePast, vocabulary)))
        await look.refresh({ git: "history", path: root });
      for (const touch of [...touches.values()].flat()) await look.refresh(touch);

      const sources = [onDisk, ...inGit.values()].flatMap((text) => text.sources);
      const seenByGit = [...touches.values()].flat().some(({ git }) => git) ? await look.seenByGit() : [];
      const printed = new Map<ToolCall, Omit<Printed, "text">>();
      for (const [call, result] of calls) {
        const reads = touches.get(call) ?? [];
        const isClean = await isCleanPatch(result, reads, look);
        // A line that a diff removes may now stand only in a protected file. A commit's message could quote one.
        if (isClean && result.action.commands.every(({ args }) => !args.includes("show") && !args.includes("log")))
          continue;
        const isRepeat = repeatsUnseenCalls(result, arePast, vocabulary);
        const unread = isRepeat
          ? [this.#unreadText(), ...this.#reached.values()].flat()
          : [await look.unread(reads.filter(isLeftToText)), this.#reached.get(call.id) ?? []].flat();
        const exposing = isClean ? [] : reads.filter((touch) => exposes(touch, sources));
        const isAnywhere =
          mayComeFromAnywhere(result, arePast, vocabulary) ||
          exposing.some(({ git, passesOver }) => !git || !passesOver?.includes("ignored"));
        const walked = reads.flatMap(({ printed, path }) => (printed && path) || []);
        printed.set(call, {
          named: result.action.reads,
          folders: walked.length > 0 ? [...new Set([this.#rules.place.cwd, ...walked])] : [],
          exposedTo: isAnywhere ? sources : exposing.length > 0 ? seenByGit : [],
          unread,
          // An answer is mostly its own words, and a log holds such text only if a call could print it.
          isLenient: isRepeat && (result.action.isFromSubagent === true || (this.#reached.size === 0 && !arePast)),
        });
      }
      const texts = results.map((result) => {
        const how = holdsText(result) && printed.get(result.call);
        return how ? { ...how, text: result.text } : { ...NOTHING, text: "" };
      });
      return filterTexts(texts, sources, this.#rules, { root, vocabulary, mayRead: this.#mayRead });
    });
  }

  #unreadText(): Unread[] {
    return this.#known.onDisk.unread.filter(({ kind }) => kind !== "binary");
  }

  #reads({ call, action }: Omit<Result, "text">, isPast: boolean): Touch[] {
    if (this.#rules.reach.length === 0) return [];
    const reads = needsOf(call, action, this.#rules.place, "all").touches.filter(({ use }) => use === "read");
    // Git can say only what differs now.
    return isPast ? reads.map((touch) => ({ ...touch, compares: undefined })) : reads;
  }

  /** Parallel calls take turns, and share what has been read. */
  #looking<Value>(work: (look: Look) => Promise<Value>): Promise<Value> {
    return this.#enqueue(() => this.#known.onDisk.refresh().then(() => work(new Look(this.#known))));
  }
}

function isLeftToText({ printed, git }: Touch): boolean {
  return printed === true || git !== undefined;
}

/** Why the text cannot settle touches that the rules let through. */
async function firstUnsettled(touches: readonly Touch[], look: Look): Promise<Objection | undefined> {
  const ask = (rule: string, why: string): Objection => ({
    verdict: "ask",
    rule,
    reason: `${named(rule)} may not be read, and ${why}.`,
  });
  for (const touch of touches) {
    const saved = touch.printed ? undefined : await look.ruleInGit(touch);
    if (saved) return ask(saved, `${touch.doubt} would be saved or rewritten unchecked`);
    const history = (await look.unreadInGit(touch)).find(({ blob }) => blob === undefined);
    if (history) return ask(history.rule, `its history is too long to check ${touch.doubt}`);
  }
  return undefined;
}

/** Whether a call printed only patches, and those of allowed files. */
async function isCleanPatch({ action }: Result, reads: readonly Touch[], look: Look): Promise<boolean> {
  if (!reads.some(({ compares }) => compares) || !onlyPatches(action.commands)) return false;
  for (const touch of reads) if (!touch.unshown && (await look.protectedIn(touch))?.size !== 0) return false;
  return true;
}
