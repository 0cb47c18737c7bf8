import type { Deciders, SimpleCommand } from "../../shell/command.ts";
import { EXPANSION } from "../../shell/status.ts";
import type { Outcome } from "../call.ts";
import { suspectsAmong } from "./neighbours.ts";

/** A status is echoed in a few words, and the pattern made from them must stay cheap. */
const MAX_ECHO_CHARS = 200;
const MAX_EXPANSIONS = 4;
const MAX_ECHOES = 32;

interface Echo {
  /** The source of a pattern for the line that it prints, with a group for each of `statuses`. */
  readonly pattern: string;
  readonly statuses: readonly Deciders[];
  readonly after: SimpleCommand["after"];
}

/**
 * What single commands of a line exited with, as the shell told us or as the line itself printed.
 * `deciding` holds, for each command of the action, itself or those whose status it hands on.
 */
export function ownStatuses(
  deciding: readonly (readonly SimpleCommand[])[],
  outcome: Outcome,
  lines: readonly string[],
): Map<SimpleCommand, number> {
  const statuses = new Map<SimpleCommand, number>();
  const learn = (deciders: Deciders, code: number): void => {
    const group = deciders.flatMap((at) => deciding[at] ?? []);
    const known = code === 0 ? group : suspectsAmong(group, lines);
    if (code !== 0 && known.length > 1) return;
    for (const command of known) if (!statuses.has(command)) statuses.set(command, code);
  };
  for (const [at, code] of Object.entries(outcome.exitCodes ?? {})) learn([Number(at)], code);

  const echoes = deciding
    .flat()
    .flatMap((command) => echoOf(command) ?? [])
    .slice(-MAX_ECHOES);
  for (const pattern of new Set(echoes.map((echo) => echo.pattern))) {
    const alike = echoes.filter((echo) => echo.pattern === pattern);
    const matcher = new RegExp(`^${pattern}$`);
    const printed = lines.filter((line) => matcher.test(line)).slice(-alike.length);
    // If an echoed line is missing, the others cannot be matched to their commands.
    if (printed.length < alike.length) continue;
    for (const [at, { statuses: echoed, after }] of alike.entries()) {
      const codes = matcher.exec(printed[at] ?? "")?.slice(1) ?? [];
      for (const [group, deciders] of echoed.entries()) learn(deciders, Number(codes[group]));
      if (after !== undefined) learn(after.deciders, after.succeeded ? 0 : 1);
    }
  }
  return statuses;
}

function echoOf({ program, args, statuses = {}, after, loops }: SimpleCommand): Echo | undefined {
  if (!/^(echo|printf)$/.test(program) || loops !== undefined) return undefined;
  const text = program === "echo" ? args.filter((arg) => !/^-[neE]+$/.test(arg)).join(" ") : formatted(args);
  if (text.length > MAX_ECHO_CHARS) return undefined;
  const lines = text.split(/\\n|\n/).map((line) => line.trim());
  const told = (line: string): Deciders[] => (line.match(EXPANSION) ?? []).flatMap((name) => statuses[name] ?? []);
  const line = lines.find((each) => told(each).length > 0) ?? lines.findLast((each) => each !== "");
  const expansions = line?.match(EXPANSION) ?? [];
  if (line === undefined || expansions.length > MAX_EXPANSIONS) return undefined;
  const pattern = line
    .split(EXPANSION)
    .map((literal, at) => literal.replace(/[^\w\s]/g, "\\$&") + patternOf(expansions[at], statuses))
    .join("");
  const isFixed = expansions.every((name) => name in statuses);
  return { pattern, statuses: told(line), after: isFixed ? after : undefined };
}

function patternOf(expansion: string | undefined, statuses: NonNullable<SimpleCommand["statuses"]>): string {
  if (expansion === undefined) return "";
  return statuses[expansion]?.map(() => "(\\d{1,3})").join(" ") ?? "\\S{0,40}";
}

function formatted([format = "", ...values]: readonly string[]): string {
  return format.replace(/%[sd]/g, () => values.shift() ?? "");
}
