import { joinWords, type SimpleCommand, type Source } from "../../shell/command.ts";
import { fileEffects } from "../../shell/files.ts";
import type { Obstacle, Rerun } from "./check.ts";
import { watches } from "./recognise.ts";

/** It is saved with a nested call, and a line cannot be cut. */
const MAX_LINE_CHARS = 4000;
/** Tasks that a runner may be given beside the check, as in `make test deploy`. */
const SHIPS = /^(?:deploy|publish|release|push|commit)(?:$|[:A-Z])/;
const SHELL_OPERATOR = /^(?:&&|\|\|?|;|>>?.*)$|;$/;
/** These had their values from a caller or an earlier command. */
const SPECIAL_PARAMETER = /\$\{?[1-9@*?!]/;

type Sourced = SimpleCommand & { readonly source: Source };

/**
 * The line that runs a check alone: its own words and its shell's setup as typed, and nothing else of the line it was in.
 * `outer` is the line's command that ran it: itself, or a wrapper such as `docker compose exec`.
 */
export function rerunOf(check: SimpleCommand, outer: SimpleCommand): Rerun {
  const layers = check === outer ? withShells(check) : wrappedLayers(check, outer);
  const obstacle = obstacleIn(check, outer);
  if (obstacle !== undefined) return { obstacle };
  let line: string | undefined;
  for (const [at, layer] of layers.entries()) {
    const inner = layers[at - 1];
    const words = inner === undefined ? layer.source.words : withScript(layer, inner, line ?? "");
    line = words && afterSetup(layer.source, words);
    if (line === undefined) break;
  }
  const directory = layers.at(-1)?.source.start;
  if (line === undefined || directory === undefined) return { obstacle: "depends" };
  return line.length > MAX_LINE_CHARS ? { obstacle: "long" } : { line, directory };
}

function obstacleIn(check: SimpleCommand, outer: SimpleCommand): Obstacle | undefined {
  if (watches(check) || (check.mask === "background" && outer.mask !== "background")) return "watches";
  const writes = fileEffects({ ...check, redirectsOut: [] }).changesFiles;
  if (writes || check.program === "curl" || check.args.some((arg) => SHIPS.test(arg))) return "changes";
  const isFed = ({ readsPipe, stdin, redirectsIn }: SimpleCommand): boolean =>
    readsPipe === true || stdin !== undefined || redirectsIn.some((path) => path !== "/dev/null");
  return isFed(check) || isFed(outer) ? "depends" : undefined;
}

/** The command, then each `bash -c` around it. */
function withShells(command: SimpleCommand | undefined): Sourced[] {
  const source = command?.source;
  return command && source ? [{ ...command, source }, ...withShells(source.shell)] : [];
}

/** Empty where the wrapper may run more than the check. */
function wrappedLayers(check: SimpleCommand, wrapper: SimpleCommand): Sourced[] {
  const inner = withShells({ ...check, forms: check.forms.slice(wrapper.forms.length) });
  const words = inner.at(-1)?.forms[0] ?? [];
  // Either the wrapper's last words are the command, or one of its words is a script.
  const isSpelledOut = words.every((word, at) => word === wrapper.args.at(at - words.length));
  const hasOtherCommands = isSpelledOut
    ? wrapper.args.some((arg) => SHELL_OPERATOR.test(arg) && !/\s/.test(arg))
    : wrapper.args.filter((arg) => /\s/.test(arg)).length > 1;
  return hasOtherCommands ? [] : [...(isSpelledOut ? inner.slice(0, -1) : inner), ...withShells(wrapper)];
}

/** A shell's or a wrapper's words, with `script` in place of the one that held `inner`. */
function withScript({ source, forms, dynamic, stdin }: Sourced, inner: Sourced, script: string): string[] | undefined {
  const values = forms[0] ?? [];
  const holders = values.filter((value) => inner.source.words.every((word) => value.includes(word)));
  const [holder] = holders;
  if (holder === undefined && stdin !== undefined && !/[$`\\]/.test(stdin))
    return [...source.words, "-c", joinWords([script])];
  if (holder === undefined || holders.length > 1 || dynamic.includes(holder)) return undefined;
  if (values.length !== source.words.length) return undefined;
  return source.words.with(values.indexOf(holder), joinWords([script]));
}

function afterSetup({ assignments, setup, runsOthers }: Source, words: readonly string[]): string | undefined {
  let line = [...assignments, ...words].join(" ");
  for (const { text, assigns } of setup.toReversed()) {
    // A search path is exported already. Any other variable matters only where it is named.
    const isNeeded = assigns?.some((name) => /^[A-Z_]*PATH$/.test(name) || line.split(/\W+/).includes(name)) ?? true;
    if (text === undefined && isNeeded) return undefined;
    // One in capitals may be exported too.
    if (text !== undefined && (isNeeded || assigns?.some((name) => !/[a-z]/.test(name)))) line = `${text} && ${line}`;
  }
  return runsOthers || SPECIAL_PARAMETER.test(line) ? undefined : line;
}
