import { isInside } from "../../lib/paths/resolve.ts";
import { joinWords, names, type SimpleCommand } from "../../shell/command.ts";
import { parseShell } from "../../shell/parse.ts";
import { isWrapper, programName } from "../../shell/wrappers.ts";
import type { CheckPattern } from "./check.ts";
import { isKnownTool, recognise } from "./recognise.ts";

/** A wrapper's own words are few, and each that may start a command costs a parse. */
const MAX_OWN_WORDS = 24;
const MAX_SCRIPT_CHARS = 4000;
/** After these programs and subcommands, a runner's name is only text, a file or a package. */
const TAKES_TEXT = names(
  "echo printf git gh grep egrep rg ag sed awk cat head tail ls cd rm mv cp mkdir touch find fd which whereis type man " +
    "test [ [[ export alias pgrep pkill killall ps curl wget pip pip3 apt apt-get brew gem install uninstall add remove " +
    "show info search logs eval tmux screen watch watchexec entr nodemon",
);
/** Words with which a program says that a command follows. */
const RUNS_NEXT = /^(?:--|-c|--run|--command|--cmd|exec|run|shell|ssh|rtk)$/;
/** Runners whose names are as likely to be a wrapper's subcommand, service or image. */
const PLAIN_WORDS = names("build standard trial ward tap tape prove behave doctest pest task cc");
const SHELL = /^(?:ba|z|da)?sh$/;

interface Context {
  readonly patterns: readonly CheckPattern[];
  readonly showsTestSummary: () => boolean;
}

interface Wrapped {
  readonly commands: readonly SimpleCommand[];
  /** Those whose status is the wrapper's. */
  readonly deciding: readonly SimpleCommand[];
}

/**
 * The commands that an unknown program runs, as in `docker compose exec api pytest`, if a check is among them.
 * This is a guess from words, so it stays out of the shell parser, on which permissions rest.
 */
export function wrappedCommands(outer: SimpleCommand, context: Context): Wrapped | undefined {
  const { program, args } = outer;
  if (isWrapper(program) || SHELL.test(program) || isKnownTool(program)) return undefined;
  const isCheck = (command: SimpleCommand): boolean => {
    const found = recognise(command, context.patterns);
    return found !== undefined && !found.needsSummary && found.kind !== "behavior";
  };
  const words = [program, ...args];
  for (const [at, word] of args.slice(0, MAX_OWN_WORDS).entries()) {
    const own = words.slice(0, at + 1);
    const previous = own.at(-1) ?? "";
    if (TAKES_TEXT.includes(previous) && (at === 0 || previous !== "test")) return undefined;
    const isScript = /\s/.test(word);
    if (!isScript && !mayStartCommand(word)) continue;
    const inner = parse(isScript ? word : joinWords(args.slice(at)), outer);
    if (!inner.some(isCheck)) continue;
    if (isCheck(outer)) return undefined;
    const isOptionValue = /^(?:--(?:name|message|title|body)|-m)$/.test(previous);
    const isCued = own.some((each) => RUNS_NEXT.test(each)) && !isOptionValue;
    // `flock a npm test` and `chronic pytest -q` read as commands by themselves; a lone `pytest` may be any operand.
    const readsAsCommand =
      !isScript && args.length > at + 1 && (at === 0 || !parse(joinWords([word]), outer).some(isCheck));
    if (!isCued && !readsAsCommand && !context.showsTestSummary()) continue;
    const commands = inner.map((each) => within(outer, each, own));
    return { commands, deciding: commands.filter((_, index) => inner[index]?.mask === undefined) };
  }
  return undefined;
}

function mayStartCommand(word: string): boolean {
  const name = programName(word);
  return (
    !PLAIN_WORDS.includes(name) &&
    (isKnownTool(name) || isWrapper(name) || SHELL.test(name) || /^(?:g?make|rake|gradlew?|just)$/.test(name))
  );
}

function parse(source: string, { directory }: SimpleCommand): SimpleCommand[] {
  try {
    return source.length > MAX_SCRIPT_CHARS ? [] : parseShell(source, { cwd: directory, home: "/" }).commands;
  } catch {
    return [];
  }
}

/** The inner command, with its status and output going wherever the wrapper's go. */
function within(outer: SimpleCommand, inner: SimpleCommand, own: readonly string[]): SimpleCommand {
  const isDetached = own.some((word) => /^(?:--detach|-[it]*d[it]*)$/.test(word));
  const variables = [...(outer.variables ?? []), ...own.flatMap((word) => /^(\w+)=/.exec(word)?.[1] ?? [])];
  variables.push(...(inner.variables ?? []));
  return {
    ...inner,
    forms: [...outer.forms, ...inner.forms],
    // A container's or another machine's folders say nothing of the project's.
    directory: isInside(outer.directory, inner.directory) ? inner.directory : outer.directory,
    dynamic: [...outer.dynamic, ...inner.dynamic],
    redirectsOut: [...outer.redirectsOut, ...inner.redirectsOut],
    outputFile: inner.outputFile ?? outer.outputFile,
    captured: outer.captured ?? inner.captured,
    variables: variables.length > 0 ? variables : undefined,
    mask: isDetached ? "background" : (outer.mask ?? inner.mask),
    canFailLine: outer.canFailLine && inner.canFailLine,
    // Negative, so that it is no pipeline of the line itself.
    pipeline: outer.pipeline ?? (inner.pipeline === undefined ? undefined : -1 - inner.pipeline),
    statuses: undefined,
    after: undefined,
  };
}
