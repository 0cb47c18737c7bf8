/** Why exit code 0 of the whole line does not show that one of its commands succeeded. */
export type Mask = "pipe" | "ignored-status" | "background" | "not-reached";

/** How a command's status reaches the exit code of its line. */
export interface Flow {
  readonly mask?: Mask;
  /** Its failure can be the line's exit code. */
  readonly canFailLine: boolean;
  /** Shared by the commands of one pipeline. */
  readonly pipeline?: number;
  /** Its input is the output of the pipeline's earlier commands. */
  readonly readsPipe?: true;
  /** Its output goes into a substitution, or wherever an enclosing command is redirected. */
  readonly captured?: true;
}

/** The commands, by their index in the line, that all succeeded if a status is 0. Otherwise one of them failed. */
export type Deciders = readonly number[];

/** A command that changed its shell's folder or environment. */
export interface Setup {
  /** Absent where it is not safe to repeat. */
  readonly text: string | undefined;
  /** The shell variables that it sets, where it does nothing else. */
  readonly assigns?: readonly string[];
}

/** The shell in which a command runs. */
export interface Origin {
  /** The folder in which the line began. */
  readonly start: string;
  readonly setup: readonly Setup[];
  /** The `bash -c` or the like that started this shell. */
  readonly shell?: SimpleCommand;
}

/** A command as typed, with its quotes and without its redirections. */
export interface Source extends Origin {
  readonly assignments: readonly string[];
  readonly words: readonly string[];
  /** A substitution in it runs a command that may do more than print. */
  readonly runsOthers: boolean;
}

/** One program run, with wrappers such as `env`, `timeout` and `npx` taken off. */
export interface SimpleCommand extends Flow {
  /** The program's name without folder or `.exe`, or the name of a package script. Empty for a bare redirection. */
  readonly program: string;
  readonly args: readonly string[];
  /** The words as typed, then as they stand after each wrapper. */
  readonly forms: readonly (readonly string[])[];
  /** The package manager that runs `program`, as in `npm run lint` or `yarn jest`. */
  readonly manager?: string;
  /** Workspace selectors given to a wrapper. */
  readonly packages: readonly string[];
  /** Absolute. After a `cd` to an unknown place it is the last known one, and `lost` is true. */
  readonly directory: string;
  readonly lost: boolean;
  /** Words that only a running shell could expand, as they appear in `args` and the redirections. */
  readonly dynamic: readonly string[];
  /** The words that each enclosing `for` gives its variable. */
  readonly loops?: Readonly<Record<string, readonly string[]>>;
  readonly redirectsIn: readonly string[];
  readonly redirectsOut: readonly string[];
  /** The one of `redirectsOut` that takes its standard output. */
  readonly outputFile?: string;
  /** A here-document or here-string. */
  readonly stdin?: string;
  /** The names of the environment variables that the line sets for it. */
  readonly variables?: readonly string[];
  /** The expansions in its words that give exit statuses, such as `$?`. */
  readonly statuses?: Readonly<Record<string, readonly Deciders[]>>;
  /** It follows `&&` or `||`, so it runs only if this status is 0, or only if it is not. */
  readonly after?: { readonly deciders: Deciders; readonly succeeded: boolean };
  readonly source?: Source;
}

/** A table row's names, written as one string with spaces between them. */
export function names(list: string): readonly string[] {
  return list.split(" ");
}

/** The arguments that are neither options nor the values of the `valued` options. */
export function operands(args: readonly string[], valued: readonly string[] = []): string[] {
  const end = args.includes("--") ? args.indexOf("--") : args.length;
  const before = args.slice(0, end).filter((arg, at) => !arg.startsWith("-") && !valued.includes(args[at - 1] ?? ""));
  return [...before, ...args.slice(end + 1)];
}

/** Parts short options that share a dash from the last, which takes a value: `-sSLo` is `-sSL -o`, and `-ox` is `-o x`. */
export function unbundled(args: readonly string[], valued: string): string[] {
  const bundle = new RegExp(`^-((?:(?![${valued}])[a-zA-Z])*)([${valued}])(.*)$`, "s");
  return args.flatMap((arg) => {
    const [, flags, option, value] = bundle.exec(arg) ?? [];
    return option === undefined ? arg : [flags ? `-${flags}` : [], `-${option}`, value || []].flat();
  });
}

/** Every value given to one of `options`, as `-x value` or `--option=value`. */
export function optionValues(args: readonly string[], options: readonly string[]): string[] {
  return args.flatMap((arg, at) => {
    if (options.includes(arg)) return args.slice(at + 1, at + 2);
    const joined = options.find((option) => arg.startsWith(`${option}=`));
    return joined === undefined ? [] : [arg.slice(joined.length + 1)];
  });
}

/** The shell line that has exactly these words. */
export function joinWords(words: readonly string[]): string {
  return words.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(" ");
}
