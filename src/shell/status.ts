import type { Deciders, SimpleCommand } from "./command.ts";
import { MAX_VARIABLES, type Scope } from "./words.ts";

/** What `$?` and `PIPESTATUS` stand for at one point of a line. */
export interface LastStatus {
  readonly status: Deciders;
  readonly stages: readonly Deciders[];
}

export const NO_STATUS: LastStatus = { status: [], stages: [] };

/** An expansion that may hold exit statuses. zsh's `pipestatus` is left out, as it counts from 1. */
export const EXPANSION = /\$(?:\{(?:\?|\w+(?:\[(?:\d+|[@*])\])?)\}|\?|\w+)/g;

export function statusOf(deciders: Deciders): LastStatus {
  return { status: deciders, stages: [deciders] };
}

/** After `first && second`, either may be the last that ran. */
export function bothOf(first: LastStatus, second: LastStatus): LastStatus {
  const withFirst = (deciders: Deciders): Deciders => [...first.status, ...deciders];
  return { status: withFirst(second.status), stages: second.stages.map(withFirst) };
}

/** Follows `rc=$?`, and forgets a variable that is set to anything else. */
export function saveStatus(scope: Scope, name: string, source: string, last: LastStatus): void {
  const statuses = statusesIn(source.replace(/^"(.*)"$/, "$1"), last, scope);
  const hasRoom = statuses.length > 0 && Object.keys(scope.statuses).length < MAX_VARIABLES;
  if (hasRoom || Object.hasOwn(scope.statuses, name)) scope.statuses = { ...scope.statuses, [name]: statuses };
}

export function echoedStatuses(words: readonly string[], last: LastStatus, scope: Scope): SimpleCommand["statuses"] {
  const found = words
    .flatMap((word) => word.match(EXPANSION) ?? [])
    .map((expansion) => [expansion, statusesIn(expansion, last, scope)] as const)
    .filter(([, statuses]) => statuses.length > 0);
  return found.length > 0 ? Object.fromEntries(found) : undefined;
}

/** The statuses that an expansion gives, in order. */
function statusesIn(expansion: string, last: LastStatus, { statuses: saved }: Scope): readonly Deciders[] {
  const [, name = "", index = "0"] = /^\$\{?(\?|\w+)(?:\[(\d+|[@*])\])?\}?$/.exec(expansion) ?? [];
  if (name === "?") return [last.status];
  const all = name === "PIPESTATUS" ? last.stages : Object.hasOwn(saved, name) ? (saved[name] ?? []) : [];
  return /\d/.test(index) ? all.slice(Number(index), Number(index) + 1) : all;
}
