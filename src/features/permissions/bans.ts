import type { Action } from "../../evidence/action.ts";
import type { ToolCall } from "../../evidence/call.ts";
import type { AgentPlace } from "../../evidence/vocabulary.ts";
import type { Place } from "../../lib/paths/place.ts";
import type { Restrictions } from "./enforcer.ts";
import { type Objection, Policy, type WrittenRules } from "./policy.ts";
import { requiredAccessOf } from "./required-access.ts";

/** The paths that the user keeps out of the context. Unlike a preset's, they may still be written, and used by programs. */
export class Bans implements Restrictions {
  readonly patterns: readonly string[];
  readonly place: AgentPlace;
  readonly deniedPatterns: Restrictions["deniedPatterns"];
  readonly written: WrittenRules;
  readonly restricts: boolean;
  readonly #policy: Policy;

  /** `root` is where the patterns start, and `place` where calls run. */
  constructor(patterns: readonly string[], root: Place, place: AgentPlace) {
    const folderPermissions = patterns.map((path) => ({ path, access: "denied" as const }));
    this.patterns = patterns;
    this.place = place;
    this.#policy = new Policy({ name: "bans", folderPermissions, toolPermissions: [] }, root);
    this.deniedPatterns = this.#policy.deniedPatterns;
    this.written = this.#policy.written;
    this.restricts = patterns.length > 0;
  }

  /** The pattern that covers one of these paths. */
  covering(...paths: readonly string[]): string | undefined {
    return paths.map((path) => this.#policy.denying(path)).find(Boolean);
  }

  mayRead(path: string): boolean {
    return this.#policy.mayRead(path);
  }

  ruleFor(path: string): string | undefined {
    return this.#policy.ruleFor(path);
  }

  objection(call: ToolCall, action: Action): Objection | undefined {
    if (!this.restricts) return undefined;
    const required = requiredAccessOf(call, action, this.place, "all");
    const accesses = required.accesses.filter(({ use, unshown }) => use === "read" && !unshown);
    return this.#policy.objections({ ...required, accesses })[0];
  }
}
