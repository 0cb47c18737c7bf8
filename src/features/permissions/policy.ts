import type { Category } from "../../evidence/vocabulary.ts";
import type { Place } from "../../lib/paths/place.ts";
import { realPath, resolvePath, shortPath } from "../../lib/paths/resolve.ts";
import { splitGlob } from "../../lib/paths/rules.ts";
import { quoted } from "../../lib/text/quote.ts";
import { ruleBelow } from "./below.ts";
import type { FileAccess } from "./file-access.ts";
import type { Preset, Rule } from "./preset.ts";
import type { RequiredAccess } from "./required-access.ts";
import { PresetRules } from "./rules.ts";
import type { ProtectedPaths } from "./text/protected-text.ts";
import { quotedName } from "./wording.ts";

/** There is no "allow": without an objection, the harness's own permissions decide. */
export interface Objection {
  readonly verdict: "deny" | "ask";
  /** A sentence for the user and the model. */
  readonly reason: string;
  /** The pattern at stake, if one is. */
  readonly rule?: string;
  /** How the model can get what it wants with a narrower call. A sentence without its full stop. */
  readonly narrowing?: string;
  /** The user's yes holds for the rest of the session, for every question with the same `reason`. */
  readonly isAskedOnce?: boolean;
}

/** The rules as the user wrote them, for messages and subagents' prompts. */
export interface WrittenRules {
  /** The folder that the paths start at. */
  readonly root: string;
  readonly denied: readonly string[];
  readonly readOnly: readonly string[];
  readonly allowed: readonly string[];
  readonly off: readonly Category[];
}

/** A preset, and the folder that its paths start at. */
export interface RootedPreset {
  readonly preset: Preset;
  readonly root: string;
}

/** Decides on a call's required access under one preset. */
export class Policy implements ProtectedPaths {
  readonly deniedPatterns: ProtectedPaths["deniedPatterns"];
  readonly written: WrittenRules;
  readonly source: RootedPreset;
  readonly #name: string;
  readonly #root: Place;
  readonly #off: ReadonlySet<Category>;
  readonly #rules: PresetRules;

  /** The preset's paths start at `root.cwd`. */
  constructor(preset: Preset, root: Place) {
    const { name, folderPermissions, toolPermissions } = preset;
    this.source = { preset, root: root.cwd };
    this.#name = `The permission preset ${quoted(name, "words")}`;
    this.#root = root;
    this.#off = new Set(toolPermissions.flatMap(({ category, enabled }) => (enabled ? [] : category)));
    this.#rules = new PresetRules(folderPermissions, root);
    const pathsWith = (wanted: Rule["access"]): string[] =>
      folderPermissions.flatMap(({ path, access }) => (access === wanted ? path : []));
    const [denied, readOnly, allowed] = [pathsWith("denied"), pathsWith("read-only"), pathsWith("read-write")];
    this.written = { root: root.cwd, denied, readOnly, allowed, off: [...this.#off] };
    this.deniedPatterns = denied.flatMap((rule) => {
      const { base, glob } = splitGlob(rule);
      // `app/[id]` may be a folder's real name.
      const plain = { rule, base: realPath(resolvePath(rule, root)) };
      return glob === undefined ? plain : [plain, { rule, base: realPath(resolvePath(base, root)), glob }];
    });
  }

  ruleFor(path: string): string | undefined {
    const rule = this.#rules.matchReal(path);
    return rule?.access === "denied" ? rule.path : undefined;
  }

  /** The pattern that denies an absolute path, as spelled or where its links lead. */
  denying(path: string): string | undefined {
    return this.#rules.matches(path).find(({ access }) => access === "denied")?.path;
  }

  mayRead(path: string): boolean {
    return !this.#off.has("file-read") && this.denying(path) === undefined;
  }

  objections({ categories, accesses }: RequiredAccess): Objection[] {
    const off = categories.find((category) => this.#off.has(category));
    if (off) return [{ verdict: "deny", reason: `${this.#name} turns off ${off}.` }];
    const found: Objection[] = [];
    for (const access of accesses) {
      const plain = this.#objectionTo(access);
      const objection: Objection | undefined =
        plain && access.loss ? { ...plain, verdict: "ask", reason: `${plain.reason} ${access.loss}.` } : plain;
      if (objection?.verdict === "deny") return [objection];
      if (objection) found.push(objection);
    }
    return found;
  }

  /** A tool that nobody has described could do whatever the preset forbids. */
  questionAbout(unlistedTool: string): Objection | undefined {
    const { denied, readOnly, off } = this.written;
    if (denied.length + readOnly.length + off.length === 0) return undefined;
    const reason = `${this.#name} cannot tell what the tool ${quoted(unlistedTool, "name")} does.`;
    return { verdict: "ask", reason, isAskedOnce: true };
  }

  #objectionTo({ use, path, deep, names, skips, doubt, printed, git }: FileAccess): Objection | undefined {
    const object = (what: string, rule?: Rule, unsure = doubt): Objection => ({
      verdict: unsure === undefined ? "deny" : "ask",
      rule: rule?.path,
      reason: `${this.#name} ${what}${unsure === undefined ? "" : `, and cannot tell if that covers ${unsure}`}.`,
    });
    const describeRule = (rule: Rule): string =>
      rule.access === "denied" ? `denies ${quotedName(rule.path)}` : `makes ${quotedName(rule.path)} read-only`;
    const forbids = ({ access }: Rule): boolean => access === "denied" || (access === "read-only" && use === "write");

    // The enforcer knows what Git holds, and looks for the files' text in what is printed.
    if (git) return undefined;
    if (this.#off.has(`file-${use}`)) return object(`turns off file-${use}`);
    const anywhere = printed ? [] : this.#rules.all;
    const direct = (path === undefined ? anywhere : this.#rules.matches(path)).findLast(forbids);
    if (direct) return object(describeRule(direct), direct);
    if (path === undefined || !deep || printed) return undefined;
    const below = ruleBelow(this.#rules, this.#root, { folder: path, names, skips, forbids });
    if (!below) return undefined;
    const { rule, certain } = below;
    const folder = shortPath(path, this.#root);
    return certain
      ? object(
          doubt
            ? describeRule(rule)
            : `${describeRule(rule)}, which this call would reach through ${quotedName(folder)}`,
          rule,
        )
      : object(describeRule(rule), rule, doubt ?? `a file in ${quotedName(folder)}`);
  }
}
