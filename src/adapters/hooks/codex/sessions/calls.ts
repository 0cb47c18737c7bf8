import { fileURLToPath } from "node:url";
import * as z from "zod";
import type { Outcome, ToolCall } from "../../../../evidence/call.ts";
import type { FinishedCall } from "../../../../evidence/events.ts";
import { toolKind } from "../../../../evidence/vocabulary.ts";
import { isRecord, parseJson } from "../../../../lib/files/parse.ts";
import { codexOutcome } from "../outcome.ts";
import { CODEX_VOCABULARY } from "../vocabulary.ts";
import type { Change, Item, Payload } from "./entries.ts";

const CALL_TYPES: ReadonlySet<unknown> = new Set(["function_call", "custom_tool_call", "local_shell_call"]);
/** The lines that Codex puts before what a command printed. */
const HEADER = /^(?:Chunk ID|Exit code|Wall time):.*\n(?:.*\n){0,5}?Output:(?:\n|$)/;
const EXIT_CODE = /^(?:Exit code:|Process exited with code) (-?\d+)/m;
const JOB_ID = /^Process running with session ID (\d+)/m;
const DECLINED = /^.{0,80}(?:Rejected\(|reject command)/;
const PLAIN_WORD = /^[\w@%+=:,./-]+$/;

const olderOutputSchema = z.object({ output: z.string(), metadata: z.object({ exit_code: z.number() }) });

/** The line in `bash -lc LINE` and its like, or else the words as one line. */
function shellLine(words: readonly string[]): string {
  if (words.length >= 3 && /^(?:-l?c|-Command|\/c)$/i.test(words.at(-2) ?? "") && /sh|cmd/i.test(words[0] ?? "")) {
    return words.at(-1) ?? "";
  }
  return words.map((word) => (PLAIN_WORD.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`)).join(" ");
}

/** The call that the model made, if this is one. */
export function callOf(payload: Payload): ToolCall | undefined {
  const { type, call_id: id = payload.id, namespace, name = "local_shell" } = payload;
  if (!CALL_TYPES.has(type) || id === undefined) return undefined;
  const tool = namespace?.startsWith("mcp__") ? `${namespace.replace(/__$/, "")}__${name}` : name;
  if (payload.input !== undefined) {
    return { id, tool, input: { [toolKind(CODEX_VOCABULARY, tool) === "script" ? "code" : "input"]: payload.input } };
  }
  const given = payload.action ?? parseJson(payload.arguments);
  const input = isRecord(given) ? given : {};
  if (!Array.isArray(input.command)) return { id, tool, input };
  const words = input.command.map(String);
  if (words[0] === "apply_patch") return { id, tool: "apply_patch", input: { input: words[1] } };
  return { id, tool, input: { ...input, command: shellLine(words) } };
}

/** What became of a call, from the output that the model got. */
export function outputOutcome(call: ToolCall, output: string): Outcome {
  const kind = toolKind(CODEX_VOCABULARY, call.tool);
  const isPoll = call.tool === "write_stdin";
  if (kind !== "shell" && kind !== "edit" && !isPoll) {
    const status = /^Script failed/.test(output)
      ? "failed"
      : /^Script running/.test(output)
        ? "in_progress"
        : undefined;
    return codexOutcome(call, { text: output, status });
  }
  const older = output.startsWith("{") ? olderOutputSchema.safeParse(parseJson(output)).data : undefined;
  if (older) return codexOutcome(call, { text: older.output, exitCode: older.metadata.exit_code });
  const header = HEADER.exec(output)?.[0];
  if (header === undefined) {
    const status = DECLINED.test(output) ? "declined" : output.startsWith("Success.") ? undefined : "failed";
    return codexOutcome(call, { text: output, status });
  }
  const [code, runningId] = [EXIT_CODE.exec(header)?.[1], JOB_ID.exec(header)?.[1]];
  const outcome = codexOutcome(call, {
    text: output.slice(header.length),
    exitCode: code === undefined ? undefined : Number(code),
    status: runningId && "in_progress",
  });
  if (!isPoll) return { ...outcome, jobId: runningId };
  return { ...outcome, exitCode: code === undefined ? undefined : Number(code), jobId: String(call.input.session_id) };
}

function patchOf(path: string, { type, unified_diff: diff = "", content = "", move_path: moved }: Change): string[] {
  if (type === "delete") return [`*** Delete File: ${path}`];
  if (type === "add") return [`*** Add File: ${path}`, content.trimEnd().replace(/^/gm, "+")];
  const hunks = diff.replace(/^@@.*/gm, "@@").replace(/\n$/, "");
  return [`*** Update File: ${path}`, ...(moved ? [`*** Move to: ${moved}`] : []), hunks];
}

function folderOf(cwd: string | undefined): string | undefined {
  try {
    return cwd?.startsWith("file:") ? fileURLToPath(cwd) : cwd;
  } catch {
    // It was saved on another kind of system.
    return undefined;
  }
}

/** The call that an item tells of, under the name that a hook would give it. */
export function finishedCallOf(item: Item): FinishedCall | undefined {
  const { id, status, exit_code: exitCode } = item;
  if (item.type === "CommandExecution") {
    const call = { id, tool: "Bash", input: { command: shellLine(item.command), workdir: folderOf(item.cwd) } };
    const text = item.aggregated_output;
    const neverRan = status === "failed" && text === undefined && exitCode === undefined;
    return {
      call,
      outcome: codexOutcome(call, { text: text ?? "", exitCode, status: neverRan ? "declined" : status }),
    };
  }
  if (item.type === "FileChange") {
    const files = Object.entries(item.changes).flatMap(([path, change]) => patchOf(path, change));
    const call = {
      id,
      tool: "apply_patch",
      input: { command: ["*** Begin Patch", ...files, "*** End Patch"].join("\n") },
    };
    return { call, outcome: codexOutcome(call, { text: (item.stdout ?? "") + (item.stderr ?? ""), status }) };
  }
  if (item.type !== "McpToolCall") return undefined;
  const call = { id, tool: `mcp__${item.server}__${item.tool}`, input: item.arguments };
  return { call, outcome: codexOutcome(call, { text: item.result?.content ?? "", status }) };
}
