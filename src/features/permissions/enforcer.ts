import type { Action } from "../../evidence/action.ts";
import type { ToolCall } from "../../evidence/call.ts";
import type { AgentPlace } from "../../evidence/vocabulary.ts";
import { realPath } from "../../lib/paths/resolve.ts";
import { oneAtATime } from "../../lib/wait.ts";
import type { Harness } from "../../runtime/harness.ts";
import { gitRootOf } from "./below.ts";
import type { FileAccess } from "./file-access.ts";
import type { Objection, WrittenRules } from "./policy.ts";
import { requiredAccessOf } from "./required-access.ts";
import { onlyPatches } from "./text/compared.ts";
import { type CallOutput, exposes, mayComeFromAnywhere, mayHoldText, repeatsUnseenCalls } from "./text/exposure.ts";
import { type FilteredText, filterTexts, type OutputToFilter } from "./text/filter.ts";
import { TextOnDisk } from "./text/on-disk.ts";
import { PrintableText, type ProtectedTextCache } from "./text/printable-text.ts";
import type { ProtectedPaths, UnreadFile } from "./text/protected-text.ts";
import { filesOnDisk } from "./text/reached.ts";
import { objectionToShowing, shownBy } from "./unfiltered.ts";
import { quotedName } from "./wording.ts";

/** The rules to enforce: a preset's, or the bans. */
export interface Restrictions extends ProtectedPaths {
  readonly place: AgentPlace;
  readonly written: WrittenRules;
  /** False when there are no rules at all. */
  readonly restricts: boolean;
  mayRead(path: string): boolean;
  /** The objection that follows from the call's input and the files' names, without reading any file. */
  objection(call: ToolCall, action: Action): Objection | undefined;
}

export interface PastResult extends CallOutput {
  /** The files that its own calls read, if it is a script. */
  readonly innerReads: readonly string[];
}

type HarnessLimits = Pick<Harness, "rewritesResults" | "guardsSubagents">;

const NOTHING = { named: [], folders: [], exposedTo: [], unread: [], isLenient: false };

/** Lets a call run where its output can be checked against the protected files' own text, and then checks it. */
export class Enforcer {
  readonly #rules: Restrictions;
  readonly #mayRead: (path: string) => boolean;
  readonly #harness: HarnessLimits;
  readonly #cache: ProtectedTextCache;
  /** By call id, the unread protected files that it could print when it began. It may have deleted some since. */
  readonly #unreadByCall = new Map<string, readonly UnreadFile[]>();
  readonly #enqueue = oneAtATime();

  /** `mayRead` knows of every restriction: a file that another one protects is no allowed file. */
  constructor(
    rules: Restrictions,
    mayRead: (path: string) => boolean,
    harness: HarnessLimits = { rewritesResults: true },
  ) {
    this.#rules = rules;
    this.#harness = harness;
    this.#mayRead = (path) => rules.mayRead(path) && mayRead(path);
    const root = realPath(gitRootOf(rules.place.cwd) ?? rules.place.cwd);
    this.#cache = { root, paths: rules, onDisk: new TextOnDisk(rules), inGit: new Map() };
  }

  async objection(call: ToolCall, action: Action): Promise<Objection | undefined> {
    const objection = this.#rules.objection(call, action);
    const accesses = objection ? [] : this.#reads({ call, action }, false).filter(needsTextCheck);
    if (!objection && !this.#harness.rewritesResults) return this.#objectionWithoutFilter(action, accesses);
    if (accesses.length === 0) return objection;
    // Also keeps the text of a file that the call goes on to change.
    return this.#withPrintableText(async (printable) => {
      const unread = await printable.unread(accesses);
      if (unread.length > 0) this.#unreadByCall.set(call.id, unread);
      else this.#unreadByCall.delete(call.id);
      return firstUncheckable(accesses, printable);
    });
  }

  /** For results from before these rules: what may be shown of each, or only a rule where none of it may. */
  async review(results: readonly PastResult[]): Promise<(FilteredText | { readonly rule: string } | undefined)[]> {
    if (results.length === 0 || this.#rules.deniedPatterns.length === 0) return [];
    const rules = await this.#withPrintableText(async (printable) => {
      const found: (string | undefined)[] = [];
      for (const result of results) {
        const inner = result.innerReads.map((path) => this.#rules.ruleFor(realPath(path))).find(Boolean);
        const named = inner ?? this.#rules.objection(result.call, result.action)?.rule;
        found.push(
          named ?? (await firstUncheckable(this.#reads(result, true).filter(needsTextCheck), printable))?.rule,
        );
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
  filter(results: readonly CallOutput[]): Promise<(FilteredText | undefined)[]> {
    return this.#filter(results, false);
  }

  /** The patterns that protect more text than can be kept in memory. */
  unchecked(): Promise<string[]> {
    return this.#withPrintableText(async () => [...new Set(this.#unreadText().map(({ rule }) => rule))]);
  }

  async #objectionWithoutFilter(action: Action, accesses: readonly FileAccess[]): Promise<Objection | undefined> {
    const { deniedPatterns, place } = this.#rules;
    const shown = deniedPatterns.length > 0 ? shownBy(action, accesses, !this.#harness.guardsSubagents) : [];
    if (accesses.length + shown.length === 0) return undefined;
    return this.#withPrintableText(
      async (printable) =>
        (await firstUncheckable(
          accesses.filter(({ printed }) => !printed),
          printable,
        )) ?? objectionToShowing(shown, action, { onDisk: filesOnDisk(this.#cache), printable, place }),
    );
  }

  async #filter(results: readonly CallOutput[], arePast: boolean): Promise<(FilteredText | undefined)[]> {
    const { vocabulary } = this.#rules.place;
    const holdsText = (result: CallOutput): boolean => mayHoldText(result, vocabulary);
    if (this.#rules.deniedPatterns.length === 0 || !results.some(holdsText)) return results.map(() => undefined);
    return this.#withPrintableText(async (printable) => {
      const { root, onDisk, inGit } = this.#cache;
      const calls = new Map(results.filter(holdsText).map((result) => [result.call, result]));
      const accesses = new Map(Array.from(calls, ([call, result]) => [call, this.#reads(result, arePast)]));
      if ([...calls.values()].some((result) => repeatsUnseenCalls(result, arePast, vocabulary)))
        await printable.refresh({ git: "history", path: root });
      for (const access of [...accesses.values()].flat()) await printable.refresh(access);

      const sources = [onDisk, ...inGit.values()].flatMap((text) => text.sources);
      const seenByGit = [...accesses.values()].flat().some(({ git }) => git) ? await printable.seenByGit() : [];
      const printed = new Map<ToolCall, Omit<OutputToFilter, "text">>();
      for (const [call, result] of calls) {
        const reads = accesses.get(call) ?? [];
        const isClean = await isCleanPatch(result, reads, printable);
        // A line that a diff removes may now stand only in a protected file. A commit's message could quote one.
        if (isClean && result.action.commands.every(({ args }) => !args.includes("show") && !args.includes("log")))
          continue;
        const isRepeat = repeatsUnseenCalls(result, arePast, vocabulary);
        const unread = isRepeat
          ? [this.#unreadText(), ...this.#unreadByCall.values()].flat()
          : [await printable.unread(reads.filter(needsTextCheck)), this.#unreadByCall.get(call.id) ?? []].flat();
        const exposing = isClean ? [] : reads.filter((access) => exposes(access, sources));
        const isAnywhere =
          mayComeFromAnywhere(result, arePast, vocabulary) ||
          exposing.some(({ git, passesOver }) => !git || !passesOver?.includes("ignored"));
        const walked = reads.flatMap(({ printed, path }) => (printed && path) || []);
        printed.set(call, {
          named: result.action.reads,
          folders: walked.length > 0 ? [...new Set([this.#rules.place.cwd, ...walked])] : [],
          exposedTo: isAnywhere ? sources : exposing.length > 0 ? seenByGit : [],
          unread,
          // A subagent's answer is mostly its own words, and a log holds unread protected text only if some call could
          // print it.
          isLenient: isRepeat && (result.action.isFromSubagent === true || (this.#unreadByCall.size === 0 && !arePast)),
        });
      }
      const texts = results.map((result) => {
        const how = holdsText(result) && printed.get(result.call);
        return how ? { ...how, text: result.text } : { ...NOTHING, text: "" };
      });
      return filterTexts(texts, sources, this.#rules, { root, vocabulary, mayRead: this.#mayRead });
    });
  }

  #unreadText(): UnreadFile[] {
    return this.#cache.onDisk.unread.filter(({ kind }) => kind !== "binary");
  }

  #reads({ call, action }: Omit<CallOutput, "text">, isPast: boolean): FileAccess[] {
    if (this.#rules.deniedPatterns.length === 0) return [];
    const reads = requiredAccessOf(call, action, this.#rules.place, "all").accesses.filter(({ use }) => use === "read");
    // Git can say only what differs now.
    return isPast ? reads.map((access) => ({ ...access, compares: undefined })) : reads;
  }

  /** Refreshes the protected text and runs `work`. Parallel calls queue here, so they share what has been read. */
  #withPrintableText<Value>(work: (printable: PrintableText) => Promise<Value>): Promise<Value> {
    return this.#enqueue(() => this.#cache.onDisk.refresh().then(() => work(new PrintableText(this.#cache))));
  }
}

function needsTextCheck({ printed, git }: FileAccess): boolean {
  return printed === true || git !== undefined;
}

/** A question for the user, if the output of one of these accesses could not be checked for protected text. */
async function firstUncheckable(
  accesses: readonly FileAccess[],
  printable: PrintableText,
): Promise<Objection | undefined> {
  const ask = (rule: string, why: string): Objection => ({
    verdict: "ask",
    rule,
    reason: `${quotedName(rule)} may not be read, and ${why}.`,
  });
  for (const access of accesses) {
    const saved = access.printed ? undefined : await printable.ruleInGit(access);
    if (saved) return ask(saved, `${access.doubt} would be saved or rewritten unchecked`);
    const history = (await printable.unreadInGit(access)).find(({ blob }) => blob === undefined);
    if (history) return ask(history.rule, `its history is too long to check ${access.doubt}`);
  }
  return undefined;
}

/** Whether a call printed only patches, and those of allowed files. */
async function isCleanPatch(
  { action }: CallOutput,
  reads: readonly FileAccess[],
  printable: PrintableText,
): Promise<boolean> {
  if (!reads.some(({ compares }) => compares) || !onlyPatches(action.commands)) return false;
  for (const access of reads) if (!access.unshown && (await printable.protectedIn(access))?.size !== 0) return false;
  return true;
}
