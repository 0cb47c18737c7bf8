import type { Redirection } from "unbash";
import { changeDirectory, runBuiltin } from "./builtins.ts";
import type { Flow, SimpleCommand } from "./command.ts";
import { optional } from "./flow.ts";
import { readRedirects } from "./redirects.ts";
import { echoedStatuses, type LastStatus, statusOf } from "./status.ts";
import { type Expanded, MAX_VARIABLES, type Scope } from "./words.ts";
import { unwrap } from "./wrappers.ts";

const MAX_COMMANDS = 1000;

export interface ShellLine {
  /** In the order in which they start. */
  readonly commands: SimpleCommand[];
  /** Why part of the line could not be read. */
  readonly problems: string[];
}

export interface Walk {
  readonly line: ShellLine;
  readonly scope: Scope;
  readonly flow: Flow;
  readonly depth: number;
  /** On the left of `&&` or `||`, where Bash ignores `set -e`. */
  readonly tested?: boolean;
  /** Just before `&&`, so what follows runs only if it succeeds. */
  readonly gates?: boolean;
  /** In an `if` or a `case`. */
  readonly inBranch?: boolean;
  readonly loops?: SimpleCommand["loops"];
  /** Shared by the whole line. */
  readonly shell: { last: LastStatus };
  readonly after?: SimpleCommand["after"];
}

export function subshell(walk: Walk, flow: Flow = walk.flow): Walk {
  return { ...walk, flow, scope: { ...walk.scope, variables: new Map(walk.scope.variables) } };
}

/** Adds one command to the line. `inner` is where a shell that it starts would run. */
export function addCommand(
  words: readonly Expanded[],
  redirects: readonly Redirection[],
  walk: Walk,
  assigned: readonly string[],
): { command: SimpleCommand; inner: Walk } {
  const { line, scope, shell } = walk;
  if (line.commands.length >= MAX_COMMANDS) throw new RangeError(`a line of over ${MAX_COMMANDS} commands`);
  const call = unwrap(words.map((word) => word.value));
  const streams = readRedirects(redirects, scope);
  const dynamic = [...words, ...streams.targets].filter((word) => !word.known).map((word) => word.value);
  const inner = subshell(walk);
  for (const directory of call.directories) changeDirectory(inner.scope, directory, !dynamic.includes(directory));
  const { directory, lost } = inner.scope;
  const flow = scope.mayHaveExited ? optional(walk.flow) : walk.flow;
  // Named one by one: spreading these objects took a twentieth of the time that a turn costs.
  const { program, args, forms, manager, packages } = call;
  const { redirectsIn, redirectsOut, outputFile, stdin } = streams;
  const variables = [...new Set([...scope.exported, ...assigned, ...call.variables])].slice(-MAX_VARIABLES);
  const command: SimpleCommand = {
    program,
    args,
    forms,
    manager,
    packages,
    redirectsIn,
    redirectsOut,
    outputFile,
    stdin,
    directory,
    lost,
    dynamic,
    loops: walk.loops,
    variables: variables.length > 0 ? variables : undefined,
    statuses: echoedStatuses(dynamic, shell.last, scope),
    after: program === "echo" || program === "printf" ? walk.after : undefined,
    ...flow,
  };
  line.commands.push(command);
  shell.last = statusOf([line.commands.length - 1]);
  runBuiltin(scope, call.program, call.args, dynamic);
  return { command, inner };
}
