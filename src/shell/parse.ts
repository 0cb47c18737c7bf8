import { type Command, forEachChild, parse, type Redirection, type Statement, type SyntaxNode } from "unbash";
import type { Place } from "../lib/paths/place.ts";
import { setOptions } from "./builtins.ts";
import type { Flow, SimpleCommand, Source } from "./command.ts";
import { andOrFlows, endsList, exitsWithPipeStatus, masked, optional, stopsUnderErrexit } from "./flow.ts";
import { addCommand, type ShellLine, subshell, type Walk } from "./line.ts";
import { assertShallow } from "./nesting.ts";
import { addSetup, setupBy, sourceOf, UNKNOWN_SETUP } from "./source.ts";
import { bothOf, NO_STATUS, saveStatus } from "./status.ts";
import { assign, type Expanded, expand, expandFields, MAX_VARIABLES, type Scope } from "./words.ts";

/** Agents write whole files through here-documents; a model's longest reply is under half of this. */
const MAX_SOURCE_CHARS = 1_000_000;
const MAX_WORDS = 10_000;
/** Levels of the syntax tree, through `bash -c` too. A nested block or substitution takes two to five. */
const MAX_DEPTH = 100;
/** A substitution is parsed again at each level. The longest real ones hold a commit message. */
const MAX_REREAD_CHARS = 100_000;

/** After these, nothing tells which command ran last. */
const BRANCHES = /^(If|Case|For|Select|While|ArithmeticFor|Function|Coproc)$/;

/** Flattens a Bash command line. Throws a RangeError past the limits above. */
export function parseShell(source: string, place: Place): ShellLine {
  const line: ShellLine = { commands: [], problems: [] };
  const scope: Scope = {
    directory: place.cwd,
    previousDirectory: place.cwd,
    lost: false,
    origin: { start: place.cwd, setup: [] },
    errexit: false,
    pipefail: false,
    mayHaveExited: false,
    variables: new Map([["HOME", place.home]]),
    exported: [],
    statuses: {},
    spent: { words: 0, chars: 0, reread: 0 },
  };
  visitSource(source, { line, scope, flow: { canFailLine: true }, depth: 0, shell: { last: NO_STATUS } });
  return line;
}

function visitSource(source: string, walk: Walk): void {
  if (source.length > MAX_SOURCE_CHARS) throw new RangeError(`a command over ${MAX_SOURCE_CHARS} characters`);
  assertShallow(source, MAX_DEPTH);
  visit(parse(source.replaceAll("\r\n", "\n")), walk);
}

/** For the commands inside one whose output goes to a file. */
function redirected(walk: Walk, { redirectsOut }: SimpleCommand): Walk {
  return redirectsOut.length > 0 ? { ...walk, flow: { ...walk.flow, captured: true } } : walk;
}

function visit(node: SyntaxNode, outer: Walk): void {
  if (outer.depth > MAX_DEPTH) throw new RangeError(`a command nested over ${MAX_DEPTH} levels`);
  const walk = { ...outer, depth: outer.depth + 1 };
  const visitChildren = (inner: Walk): void => forEachChild(node, (child) => visit(child, inner));
  switch (node.type) {
    case "Script":
    case "CompoundList":
      if ("errors" in node && node.errors?.[0]) walk.line.problems.push(`shell syntax: ${node.errors[0].message}`);
      visitList(node.commands, walk);
      break;
    case "AndOr": {
      const flows = andOrFlows(node, walk.flow);
      for (const [at, child] of node.commands.entries()) {
        const before = walk.shell.last;
        const succeeded = node.operators[at - 1] === "&&";
        const after = at === 0 ? walk.after : { deciders: before.status, succeeded };
        const tested = walk.tested || at < flows.length - 1;
        visit(child, { ...walk, after, flow: flows[at] ?? walk.flow, tested, gates: node.operators[at] === "&&" });
        if (at > 0) walk.shell.last = succeeded ? bothOf(before, walk.shell.last) : NO_STATUS;
      }
      break;
    }
    case "Pipeline": {
      const negated = node.prefixes.some((prefix) => prefix.type === "Negation");
      const flow = negated ? masked(walk.flow, "ignored-status") : walk.flow;
      const piped = { ...flow, pipeline: flow.pipeline ?? walk.line.commands.length };
      const stages = node.commands.map((child, at) => {
        const stage: Flow = at === 0 ? piped : { ...piped, readsPipe: true };
        const hidden = at < node.commands.length - 1 && !walk.scope.pipefail;
        visit(
          child,
          node.commands.length > 1 ? subshell(walk, hidden ? masked(stage, "pipe") : stage) : { ...walk, flow },
        );
        return walk.shell.last.status;
      });
      walk.shell.last = { stages, status: negated ? [] : (walk.scope.pipefail ? stages : stages.slice(-1)).flat() };
      break;
    }
    case "Command":
      visitCommand(node, walk, () => visitChildren(walk));
      break;
    case "Redirected":
      visitChildren(redirected(walk, record([], node.redirects, walk)));
      break;
    case "Subshell":
      visitChildren(subshell(walk));
      break;
    case "CommandExpansion":
    case "ProcessSubstitution":
    case "ArithmeticCommandExpansion":
      walk.scope.spent.reread += node.end - node.pos;
      if (walk.scope.spent.reread > MAX_REREAD_CHARS)
        throw new RangeError(`substitutions of over ${MAX_REREAD_CHARS} characters`);
      visitChildren(subshell(walk, { ...masked(walk.flow, "ignored-status"), captured: true }));
      break;
    case "If":
    case "Elif":
      forEachChild(node, (child) => {
        const flow = child === node.clause ? masked(walk.flow, "ignored-status") : optional(walk.flow);
        visit(child, { ...walk, flow, inBranch: true });
      });
      break;
    case "Case":
      visitChildren({ ...walk, flow: optional(walk.flow), inBranch: true });
      break;
    case "For":
    case "Select":
    case "While":
    case "ArithmeticFor": {
      const values = "wordlist" in node ? node.wordlist?.map((word) => expand(word, walk.scope).value) : undefined;
      const loops = "name" in node && values ? { ...walk.loops, [node.name.value]: values } : walk.loops;
      if ("name" in node) {
        assign(walk.scope, node.name.value, undefined);
        addSetup(walk, { text: undefined, assigns: [node.name.value] });
      }
      // Only the last round's status survives a loop.
      visitChildren({ ...walk, loops, flow: { ...walk.flow, mask: walk.flow.mask ?? "ignored-status" } });
      break;
    }
    case "Function": {
      const body = subshell(walk, masked(walk.flow, "not-reached"));
      // It runs with whatever its caller has set up.
      addSetup(body, UNKNOWN_SETUP);
      visitChildren(body);
      break;
    }
    case "Coproc":
      visitChildren(subshell(walk, masked(walk.flow, "background")));
      break;
    case "TestCommand":
      visitChildren(walk);
      record([{ value: "[[", known: true }], [], walk);
      break;
    default:
      visitChildren(walk);
  }
  if (BRANCHES.test(node.type)) walk.shell.last = NO_STATUS;
}

function visitList(statements: readonly Statement[], walk: Walk): void {
  for (const [at, { command, background }] of statements.entries()) {
    if (background) {
      visit(command, subshell(walk, masked(walk.flow, "background")));
      walk.shell.last = NO_STATUS;
    } else if (command.type === "Pipeline" && exitsWithPipeStatus(statements[at + 1])) {
      visit(command, { ...walk, scope: { ...walk.scope, pipefail: true } });
    } else {
      const kept = endsList(statements, at) || (walk.scope.errexit && !walk.tested && stopsUnderErrexit(command));
      visit(command, kept ? walk : { ...walk, flow: masked(walk.flow, "ignored-status") });
    }
  }
}

function visitCommand(node: Command, walk: Walk, visitSubstitutions: () => void): void {
  const { scope, shell } = walk;
  const before = shell.last;
  const firstSubstituted = walk.line.commands.length;
  visitSubstitutions();
  const source = sourceOf(node, walk, walk.line.commands.slice(firstSubstituted));
  scope.spent.words += node.suffix.length;
  if (scope.spent.words > MAX_WORDS) throw new RangeError(`a line of over ${MAX_WORDS} words`);
  const words = node.name === undefined ? [] : expandFields(node.name, scope);
  for (const part of node.name === undefined ? node.prefix : node.args) {
    if (part.type === "Word") words.push(...expandFields(part, scope));
    if (part.type !== "Assignment") continue;
    saveStatus(scope, part.name, part.value.type === "Word" ? part.value.text : "", before);
    if (words[0]?.value === "export") scope.exported = [...scope.exported, part.name].slice(-MAX_VARIABLES);
    assign(scope, part.name, part.value.type === "Word" && !part.append ? expand(part.value, scope) : undefined);
  }
  const assigned = node.prefix.flatMap((part) => (part.type === "Assignment" ? [part.name] : []));
  const isBare = words.length === 0 && node.redirects.length === 0;
  // A bare assignment has the status of its substitution, if it has one.
  if (isBare && shell.last === before) shell.last = NO_STATUS;
  const setup = setupBy(source, isBare ? undefined : record(words, node.redirects, walk, assigned, source), walk);
  if (setup !== undefined) addSetup(walk, setup);
}

function record(
  words: readonly Expanded[],
  redirects: readonly Redirection[],
  walk: Walk,
  assigned: readonly string[] = [],
  source?: Source,
): SimpleCommand {
  const { command, inner } = addCommand(words, redirects, walk, assigned);
  Object.assign(command, { source });
  const { program, args, stdin, dynamic, variables = [] } = command;
  if (program === "eval" && dynamic.length > 0) addSetup(walk, UNKNOWN_SETUP);
  if (program === "eval") visitSource(args.join(" "), walk);
  const script = shellScript(program, args, stdin);
  if (script === undefined) return command;
  const origin = { start: walk.scope.origin.start, setup: [], shell: command };
  Object.assign(inner.scope, { errexit: false, pipefail: false, exported: variables, origin });
  setOptions(inner.scope, args);
  visitSource(script, { ...redirected(inner, command), tested: false });
  return command;
}

/** The script that a nested shell is given with `-c` or on its input. */
function shellScript(program: string, args: readonly string[], stdin: string | undefined): string | undefined {
  if (!/^(ba|z|da|k)?sh$/.test(program)) return undefined;
  const at = args.findIndex((arg) => /^-[a-z]{0,8}c[a-z]{0,8}$/.test(arg));
  if (at >= 0) return args[at + 1];
  return args.every((arg) => arg.startsWith("-")) ? stdin : undefined;
}
