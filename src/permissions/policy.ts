import type { Place } from "../evidence/call.ts";
import type { Category } from "../evidence/tools.ts";
import { shortPath } from "../paths/resolve.ts";
import { ruleBelow } from "./below.ts";
import type { Needs } from "./needs.ts";
import type { Preset, Rule } from "./preset.ts";
import { Rules } from "./rules.ts";
import type { Touch } from "./touch.ts";

/** There is no "allow": without an objection, the host's own permissions decide. */
export interface Objection {
  readonly verdict: "deny" | "ask";
  /** A sentence for the user and the model. */
  readonly reason: string;
}

const MAX_DOUBT_CHARS = 120;

/** A preset, ready to decide. */
export class Policy {
  /** The paths that may not be read, as the preset spells them. */
  readonly denied: readonly string[];
  readonly #name: string;
  readonly #root: Place;
  readonly #off: ReadonlySet<Category>;
  readonly #rules: Rules;

  /** The preset's paths start at `root.cwd`. */
  constructor({ name, folderPermissions, toolPermissions }: Preset, root: Place) {
    this.#name = `The permission preset "${name}"`;
    this.#root = root;
    this.#off = new Set(toolPermissions.flatMap(({ category, enabled }) => (enabled ? [] : category)));
    this.#rules = new Rules(folderPermissions, root);
    this.denied = folderPermissions.flatMap(({ path, access }) => (access === "denied" ? path : []));
  }

  /** The pattern that denies an absolute path, as spelled or where its links lead. */
  denying(path: string): string | undefined {
    return this.#rules.matches(path).find(({ access }) => access === "denied")?.path;
  }

  mayRead(path: string): boolean {
    return !this.#off.has("file-read") && this.denying(path) === undefined;
  }

  objections({ categories, touches }: Needs): Objection[] {
    const off = categories.find((category) => this.#off.has(category));
    if (off) return [{ verdict: "deny", reason: `${this.#name} turns off ${off}.` }];
    const found: Objection[] = [];
    for (const touch of touches) {
      const plain = this.#against(touch);
      const objection: Objection | undefined =
        plain && touch.loss ? { ...plain, verdict: "ask", reason: `${plain.reason} ${touch.loss}.` } : plain;
      if (objection?.verdict === "deny") return [objection];
      if (objection) found.push(objection);
    }
    return found;
  }

  #against({ use, path, deep, names, skips, doubt }: Touch): Objection | undefined {
    const object = (what: string, unsure = doubt): Objection =>
      unsure === undefined
        ? { verdict: "deny", reason: `${this.#name} ${what}.` }
        : {
            verdict: "ask",
            reason: `${this.#name} ${what}, and cannot tell if that covers ${unsure.slice(0, MAX_DOUBT_CHARS)}.`,
          };
    const says = (rule: Rule): string =>
      rule.access === "denied" ? `denies ${rule.path}` : `makes ${rule.path} read-only`;
    const forbids = ({ access }: Rule): boolean => access === "denied" || (access === "read-only" && use === "write");

    if (this.#off.has(`file-${use}`)) return object(`turns off file-${use}`);
    const direct = (path === undefined ? this.#rules.all : this.#rules.matches(path)).findLast(forbids);
    if (direct) return object(says(direct));
    const below =
      path !== undefined && deep && ruleBelow(this.#rules, this.#root, { folder: path, names, skips, forbids });
    if (!below) return undefined;
    const folder = shortPath(path, this.#root);
    return below.certain
      ? object(doubt ? says(below.rule) : `${says(below.rule)}, which this call would reach through ${folder}`)
      : object(says(below.rule), doubt ?? `a file in ${folder}`);
  }
}
