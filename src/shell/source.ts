import type { Command } from "unbash";
import { names, type Setup, type SimpleCommand, type Source } from "./command.ts";
import { fileEffects } from "./files.ts";
import type { Walk } from "./line.ts";

/** Each step copies the list. Real lines have a handful. */
const MAX_SETUP_STEPS = 32;
const SUBSTITUTION = /[$<>]\(|`|\$\{[\s|]/;
/** What a substitution may run, since these only print. */
const PRINTS =
  /^(?:pwd|cd|nproc|dirname|basename|realpath|readlink|which|echo|printf|cat|ls|grep|head|tail|tr|sort|cut|uname|id|date|go (?:list|env)|git (?:rev-parse|ls-files|diff))(?: |$)/;
const MOVES = names("cd pushd popd");
const DECLARES = names("export unset declare typeset readonly");
const SWITCHES =
  /^(?:(?:conda|mamba|micromamba|pyenv) (?:activate|deactivate|shell)|(?:nvm|fnm|rvm|sdk) use|module load|workon|deactivate|ulimit|umask|shopt|set [-+](?:a|o allexport)$)/;
/** Files that by convention only set up a shell. Any other sourced script may do anything. */
const ENVIRONMENT_FILE =
  /(?:^|\/)(?:activate|[\w.-]*env(?:\.[\w.]+)?|\.\w*(?:rc|profile)|(?:nvm|conda|asdf|sdkman-init)\.sh)$/;
const CONDITIONS = names("test [ [[ grep which command");

export const UNKNOWN_SETUP: Setup = { text: undefined };

/** `substituted` holds the commands that its substitutions run. */
export function sourceOf(node: Command, { scope }: Walk, substituted: readonly SimpleCommand[]): Source {
  const assignments = node.prefix.flatMap((part) => (part.type === "Assignment" ? part.text : []));
  const words = node.name === undefined ? [] : [node.name, ...node.args].map(({ text }) => text);
  const onlyPrints = (command: SimpleCommand): boolean =>
    PRINTS.test(command.forms[0]?.join(" ") ?? "") && !fileEffects(command).changesFiles;
  return {
    assignments,
    words,
    runsOthers: [...assignments, ...words].some((word) => SUBSTITUTION.test(word)) && !substituted.every(onlyPrints),
    ...scope.origin,
  };
}

export function addSetup({ scope }: Walk, step: Setup): void {
  const { setup } = scope.origin;
  scope.origin = { ...scope.origin, setup: setup.length < MAX_SETUP_STEPS ? [...setup, step] : [UNKNOWN_SETUP] };
}

/** What a command leaves behind in its shell, if anything. `command` is absent for bare assignments. */
export function setupBy(source: Source, command: SimpleCommand | undefined, walk: Walk): Setup | undefined {
  const text =
    source.runsOthers || isConditional(walk) ? undefined : [...source.assignments, ...source.words].join(" ");
  if (command === undefined || source.words.length === 0)
    return source.assignments.length > 0 ? { text, assigns: source.assignments.map(nameIn) } : undefined;
  const { program, args } = command;
  if (MOVES.includes(program) || DECLARES.includes(program)) return { text };
  if (program === "read" || program === "mapfile") return { text: undefined, assigns: args.map(nameIn) };
  const isSourced = program === "source" || program === ".";
  if (isSourced && !ENVIRONMENT_FILE.test(args[0] ?? "")) return UNKNOWN_SETUP;
  if (!isSourced && !SWITCHES.test([program, ...args].join(" "))) return undefined;
  // Where the line went on whatever became of it, it may well have failed.
  return { text: text === undefined || walk.gates || program === "set" ? text : `{ ${text} || true; }` };
}

function nameIn(word: string): string {
  return /^\w*/.exec(word)?.[0] ?? "";
}

/** Its words do not tell whether it ran. */
function isConditional({ after, inBranch, line }: Walk): boolean {
  const isCondition = (at: number): boolean => CONDITIONS.includes(line.commands[at]?.program ?? "");
  return inBranch === true || (after !== undefined && (!after.succeeded || after.deciders.some(isCondition)));
}
