import { sep } from "node:path";
import type { Action } from "../evidence/action.ts";
import type { Place, ToolCall } from "../evidence/call.ts";
import { isInside, realPath, shortPath } from "../paths/resolve.ts";
import { gitRootOf } from "./below.ts";
import { needsOf } from "./needs.ts";
import type { Objection, Terms } from "./policy.ts";
import { gitFiles } from "./text/allowed.ts";
import { type Filtered, filterTexts, type Printed } from "./text/filter.ts";
import { TextInGit } from "./text/in-git.ts";
import { TextOnDisk } from "./text/on-disk.ts";
import { exposes, mayComeFromAnywhere, mayHoldText, type Result, reacher, repeatsUnseenCalls } from "./text/reach.ts";
import type { Protected, Source, Unread } from "./text/source.ts";
import type { Touch } from "./touch.ts";
import { named } from "./wording.ts";

/** What an enforcer holds a session to: a preset's rules, or the bans. */
export interface Restrictions extends Protected {
  readonly place: Place;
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

interface Look {
  readonly sources: readonly Source[];
  readonly unread: readonly Unread[];
}

/** One look at a repository serves all the calls that are judged together. */
type Looks = Map<string, Look>;

/** Lets a call run where its output can be checked against the protected files' own text, and then checks it. */
export class Enforcer {
  readonly #rules: Restrictions;
  readonly #mayRead: (path: string) => boolean;
  readonly #root: string;
  readonly #onDisk: TextOnDisk;
  readonly #inGit = new Map<string, TextInGit>();
  #queue: Promise<unknown> = Promise.resolve();

  /** `mayRead` knows of every restriction: a file that another one protects is no allowed file. */
  constructor(rules: Restrictions, mayRead: (path: string) => boolean) {
    this.#rules = rules;
    this.#mayRead = (path) => rules.mayRead(path) && mayRead(path);
    this.#root = realPath(gitRootOf(rules.place.cwd) ?? rules.place.cwd);
    this.#onDisk = new TextOnDisk(rules);
  }

  async objection(call: ToolCall, action: Action): Promise<Objection | undefined> {
    const objection = this.#rules.objection(call, action);
    const touches = objection ? [] : this.#leftToText({ call, action });
    if (touches.length === 0) return objection;
    return this.#inTurn(async () => {
      // Also keeps the text of a file that the call goes on to change.
      await this.#onDisk.refresh();
      return this.#firstUnsettled(touches, new Map());
    });
  }

  /** For results from before these rules: what may be shown of each, or only a rule where none of it may. */
  async review(results: readonly PastResult[]): Promise<(Filtered | { readonly rule: string } | undefined)[]> {
    if (results.length === 0 || this.#rules.reach.length === 0) return [];
    const rules = await this.#inTurn(async () => {
      await this.#onDisk.refresh();
      const looks: Looks = new Map();
      const found: (string | undefined)[] = [];
      for (const result of results) {
        const inner = result.innerReads.map((path) => this.#rules.ruleFor(realPath(path))).find(Boolean);
        const named = inner ?? this.#rules.objection(result.call, result.action)?.rule;
        found.push(named ?? (await this.#firstUnsettled(this.#leftToText(result), looks))?.rule);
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

  async #filter(results: readonly Result[], arePast: boolean): Promise<(Filtered | undefined)[]> {
    if (this.#rules.reach.length === 0 || !results.some(mayHoldText)) return results.map(() => undefined);
    return this.#inTurn(async () => {
      await this.#onDisk.refresh();
      const calls = new Map(results.filter(mayHoldText).map((result) => [result.call, result]));
      const touches = new Map(Array.from(calls, ([call, result]) => [call, this.#reads(result)]));
      const looks: Looks = new Map();
      if ([...calls.values()].some((result) => repeatsUnseenCalls(result, arePast)))
        await this.#look({ git: "history", path: this.#root }, looks);
      for (const touch of [...touches.values()].flat()) await this.#look(touch, looks);

      const sources = [this.#onDisk, ...this.#inGit.values()].flatMap((text) => text.sources);
      const isExposed = (result: Result): boolean =>
        mayComeFromAnywhere(result, arePast) ||
        (touches.get(result.call) ?? []).some((touch) => exposes(touch, sources));
      const exposed = new Set([...calls.values()].filter(isExposed).map(({ call }) => call));
      const texts = results.map(
        (result): Printed => ({
          text: mayHoldText(result) ? result.text : "",
          named: result.action.reads,
          exposed: exposed.has(result.call),
        }),
      );
      return filterTexts(texts, sources, { root: this.#root, mayRead: this.#mayRead });
    });
  }

  /** The patterns under which some text is past the limits. */
  unchecked(): Promise<string[]> {
    return this.#inTurn(async () => {
      await this.#onDisk.refresh();
      return [...new Set(this.#onDisk.unread.flatMap(({ kind, rule }) => (kind === "binary" ? [] : rule)))];
    });
  }

  #reads({ call, action }: Omit<Result, "text">): Touch[] {
    if (this.#rules.reach.length === 0) return [];
    return needsOf(call, action, this.#rules.place, "all").touches.filter(({ use }) => use === "read");
  }

  #leftToText(result: Omit<Result, "text">): Touch[] {
    return this.#reads(result).filter(({ printed, git }) => printed || git);
  }

  async #firstUnsettled(touches: readonly Touch[], looks: Looks): Promise<Objection | undefined> {
    for (const touch of touches) {
      const objection = await this.#unsettled(touch, looks);
      if (objection) return objection;
    }
    return undefined;
  }

  /** Why the text cannot settle a touch that the rules let through. */
  async #unsettled(touch: Touch, looks: Looks): Promise<Objection | undefined> {
    const ask = ({ rule }: Unread | Source, reason: string): Objection => ({ verdict: "ask", rule, reason });
    const inGit = await this.#look(touch, looks);
    const isReached = reacher(touch);
    const tracked = touch.printed ? undefined : inGit?.sources.find(isReached);
    if (tracked)
      return ask(
        tracked,
        `${named(tracked.rule)} may not be read, and ${touch.doubt} would be saved or rewritten unchecked.`,
      );
    const unread = inGit?.unread.find(isReached) ?? (await this.#unreadOnDisk(touch));
    if (!unread) return undefined;
    const [rule, name] = [named(unread.rule), named(shortPath(unread.path, this.#rules.place))];
    return ask(unread, `${rule} may not be read, and ${name} is too large to check this call's output against.`);
  }

  async #unreadOnDisk(touch: Touch): Promise<Unread | undefined> {
    const { passesOver = [] } = touch;
    const reached = this.#onDisk.unread
      .filter(({ kind }) => kind !== "binary" || !passesOver.includes("binary"))
      .filter(reacher(touch));
    const listed = reached.length > 0 && passesOver.includes("ignored") ? await gitFiles(this.#root) : undefined;
    if (listed === undefined) return reached[0];
    const all = `\0${listed.join("\0")}\0`;
    return reached.find(
      ({ path, kind }) => !isInside(this.#root, path) || all.includes(`\0${path}${kind === "folder" ? sep : "\0"}`),
    );
  }

  /** Brings up to date what a Git command could print. */
  async #look({ git, path }: Pick<Touch, "git" | "path">, looks: Looks): Promise<Look | undefined> {
    const root = git && path && gitRootOf(realPath(path));
    if (!git || !root) return undefined;
    const text = this.#inGit.get(root) ?? new TextInGit(root, this.#rules);
    this.#inGit.set(root, text);
    const key = JSON.stringify([root, git]);
    const look = looks.get(key) ?? { unread: await text.refresh(git), sources: text.sources };
    looks.set(key, look);
    return look;
  }

  /** Parallel calls share what has been read. */
  #inTurn<Value>(work: () => Promise<Value>): Promise<Value> {
    const done = this.#queue.then(work);
    this.#queue = done.catch(() => {});
    return done;
  }
}
