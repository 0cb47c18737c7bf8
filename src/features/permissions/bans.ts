import type { Action } from "../../evidence/action.ts";
import type { ToolCall } from "../../evidence/call.ts";
import type { AgentPlace } from "../../evidence/vocabulary.ts";
import type { Place } from "../../lib/paths/place.ts";
import type { Restrictions } from "./enforcer.ts";
import { needsOf } from "./needs.ts";
import { type Objection, Policy, type Terms } from "./policy.ts";

/** The paths that the user keeps out of the context. Unlike a preset's, they may still be written, and used by programs. */
export class Bans implements Restrictions {
  readonly patterns: readonly string[];
  readonly place: AgentPlace;
  readonly reach: Restrictions["reach"];
  readonly terms: Terms;
  readonly restricts: boolean;
  readonly #policy: Policy;

  /** `root` is where the patterns start, and `place` where calls run. */
  constructor(patterns: readonly string[], root: Place, place: AgentPlace) {
    const folderPermissions = patterns.map((path) => ({ path, access: "denied" as const }));
    this.patterns = patterns;
    this.place = place;
    this.#policy = new Policy({ name: "bans", folderPermissions, toolPermissions: [] }, root);
    this.reach = this.#policy.reach;
    this.terms = this.#policy.terms;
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
    const needs = needsOf(call, action, this.place, "all");
    const touches = needs.touches.filter(({ use, unshown }) => use === "read" && !unshown);
    return this.#policy.objections({ ...needs, touches })[0];
  }
}
