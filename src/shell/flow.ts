import type { AndOr, PipelineNode, Statement } from "unbash";
import type { Flow, Mask } from "./command.ts";

export function masked(flow: Flow, mask: Mask): Flow {
  return { ...flow, mask: flow.mask === "background" ? flow.mask : mask, canFailLine: false };
}

/** For a branch, which a line can skip and still succeed. */
export function optional(flow: Flow): Flow {
  return { ...flow, mask: flow.mask ?? "not-reached" };
}

/** The flow of each command in `a && b || c`. */
export function andOrFlows({ commands, operators }: AndOr, flow: Flow): Flow[] {
  const lastRescue = commands.findLastIndex((command, at) => operators[at - 1] === "||" && !alwaysFails(command));
  return commands.map((_, at) => {
    if (at < lastRescue) return masked(flow, "ignored-status");
    return operators[at - 1] === "||" ? optional(flow) : flow;
  });
}

/** The status of the statement at `at` is the list's own: it is last, or an `exit` hands it on. */
export function endsList(statements: readonly Statement[], at: number): boolean {
  const next = statements[at + 1];
  if (next === undefined || /^exit( \$\?)?$/.test(plainText(next.command))) return true;
  const saved = /^(\w+)=\$\?$/.exec(plainText(next.command))?.[1];
  if (saved !== undefined && plainText(statements.at(-1)?.command) === `exit $${saved}`) return true;
  const own = statements[at]?.command;
  return own?.type === "AndOr" && own.operators.at(-1) === "||" && exitsWithFailure(own.commands.at(-1));
}

/** The next statement exits with the status of the first command of this pipeline. */
export function exitsWithPipeStatus(next: Statement | undefined): boolean {
  return plainText(next?.command) === "exit $PIPESTATUS[0]";
}

/** `set -e` does not stop at a failure on the left of `&&`. A `cd` there is taken to succeed. */
export function stopsUnderErrexit(node: Statement["command"]): boolean {
  if (node.type !== "AndOr") return true;
  return node.commands.slice(0, -1).every((command) => command.type === "Command" && command.name?.value === "cd");
}

function alwaysFails(node: PipelineNode): boolean {
  return plainText(node) === "false" || exitsWithFailure(node);
}

function exitsWithFailure(node: PipelineNode | undefined): boolean {
  if (node?.type === "BraceGroup") return /^exit [1-9]\d*$/.test(plainText(node.body.commands.at(-1)?.command));
  return /^exit( [1-9]\d*| \$\?)?$/.test(plainText(node));
}

/** A short command's source without quotes and braces, to compare with the idioms above. */
function plainText(node: PipelineNode | AndOr | undefined): string {
  if (node?.type !== "Command" || node.prefix.length + node.suffix.length > 1) return "";
  const words = [...node.prefix, node.name, ...node.args];
  return words.flatMap((word) => (word && "text" in word ? [word.text.replace(/["{}]/g, "")] : [])).join(" ");
}
