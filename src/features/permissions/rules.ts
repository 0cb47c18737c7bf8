import type { Place } from "../../lib/paths/place.ts";
import { realPath, resolvePath } from "../../lib/paths/resolve.ts";
import { PathRules, splitGlob } from "../../lib/paths/rules.ts";
import type { Rule } from "./preset.ts";

const LOOSEST_FIRST: readonly Rule["access"][] = ["read-write", "read-only", "denied"];

const strictness = ({ access }: Rule): number => LOOSEST_FIRST.indexOf(access);
const lastName = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
const stars = ({ path }: Rule): number => lastName(path).match(/\*+/g)?.length ?? 0;

/** The open globs that name part of a denied one, as `.env.*.example` does of `.env.*`, and so are more specific. */
function exceptionsIn(rules: readonly Rule[], root: Place): Set<Rule> {
  const globs = rules.filter((rule) => stars(rule) > 0);
  const denied = new PathRules(
    globs.filter(({ access }) => access === "denied"),
    root,
  );
  const isException = ({ access, path }: Rule): boolean => {
    const wider = access === "denied" ? undefined : denied.matchReal(resolvePath(path, root));
    return wider !== undefined && lastName(wider.path) !== lastName(path);
  };
  return new Set(globs.filter(isException));
}

/** Settles which of a preset's paths decides: the more specific, and of equals the stricter. */
export class PresetRules {
  readonly all: readonly Rule[];
  readonly #root: Place;
  readonly #paths: PathRules<Rule>;
  readonly #globs: PathRules<Rule>;

  constructor(rules: readonly Rule[], root: Place) {
    // At the same depth the later rule wins, so `.env.example` goes after `.env.*`.
    const exceptions = exceptionsIn(rules, root);
    const breadth = (rule: Rule): number => stars(rule) - (exceptions.has(rule) ? 0.5 : 0);
    this.all = rules.toSorted((one, other) => breadth(other) - breadth(one) || strictness(one) - strictness(other));
    this.#root = root;
    this.#paths = new PathRules(this.all, root);
    this.#globs = new PathRules(
      this.all.filter(({ path }) => splitGlob(path).glob),
      root,
    );
  }

  /** The rules for a path as spelled and for where its links lead. Both must hold. */
  matches(path: string): Rule[] {
    if (this.all.length === 0) return [];
    return [...new Set([path, realPath(path)])].flatMap((spelling) => this.matchReal(spelling) ?? []);
  }

  matchReal(path: string): Rule | undefined {
    const best = this.#paths.matchReal(path);
    if (best === undefined || best.access === "denied" || splitGlob(best.path).glob) return best;
    // Opening `src` must not open `src/site.pem`: there `*.pem` names the file, and `src` only its folder.
    const glob = this.#globs.matchReal(path);
    if (glob === undefined || strictness(glob) <= strictness(best)) return best;
    return this.#globs.matches(resolvePath(best.path, this.#root)).includes(glob) ? best : glob;
  }

  below(folder: string): Rule[] {
    return this.#paths.below(folder);
  }
}
