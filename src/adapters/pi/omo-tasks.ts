// An OmO `task` child loads no extension of ours. All that we can know of its work is in the log that OmO keeps.
import { join } from "node:path";
import { isRecord, parseJson } from "../../lib/files/parse.ts";
import { readSmallFile } from "../../lib/files/read.ts";

const LOG_FOLDER = ".omo/senpi-task/logs";
/** A log holds the child's prose and some 70 bytes for each call, so this is thousands of turns. */
const MAX_LOG_BYTES = 4 * 1024 * 1024;
/** OmO starts no more children in one call. */
const MAX_TASKS = 16;
/** Nothing that matches can name another folder. */
const TASK_ID = /^st_\w{1,64}$/;
/** OmO's line under a child's answer, or its notice that a background child has ended. */
const ID_IN_TEXT = /^(?:\[task_id: |task completion name:.{0,200}? id:)(st_\w{1,64}) /gm;
/** A call is logged when it ends, so the log of a child that was cancelled or lost may lack its last. */
const ENDED_BY_ITSELF: readonly unknown[] = ["completed", "error"];

interface TaskResult {
  readonly content: string;
  readonly details: unknown;
}

/**
 * The distinct tools that the children of a `task` result, or of a completion notice, ran, whether or not they failed.
 * Undefined when a log cannot tell, as while a child is still running. Never rejects.
 */
export async function toolsUsedByTask(cwd: string, result: TaskResult): Promise<string[] | undefined> {
  const ids = taskIds(result);
  if (ids.length === 0 || ids.length > MAX_TASKS) return undefined;
  const tools = new Set<string>();
  for (const id of ids) {
    if (typeof id !== "string" || !TASK_ID.test(id)) return undefined;
    const log = await readSmallFile(join(cwd, LOG_FOLDER, `${id}.jsonl`), MAX_LOG_BYTES).catch(() => undefined);
    const used = log === undefined ? undefined : toolsIn(log);
    if (used === undefined) return undefined;
    for (const tool of used) tools.add(tool);
  }
  return [...tools];
}

function taskIds({ content, details }: TaskResult): unknown[] {
  const { items, task_id: id } = isRecord(details) ? details : {};
  // A child that could not start has an empty id.
  if (Array.isArray(items)) return items.map((item) => item?.task_id).filter((each) => each !== "");
  return id === undefined ? [...new Set(Array.from(content.matchAll(ID_IN_TEXT), ([, named]) => named))] : [id];
}

function toolsIn(log: string): string[] | undefined {
  const tools: string[] = [];
  let hasEnded = false;
  for (const line of log.split("\n")) {
    if (line.trim() === "") continue;
    const event = parseJson(line);
    if (!isRecord(event)) return undefined;
    const { tool, status } = isRecord(event.payload) ? event.payload : {};
    if (event.type === "transition_applied") hasEnded = ENDED_BY_ITSELF.includes(status);
    if (event.type === "revived") hasEnded = false;
    if (event.type !== "tool_execution") continue;
    if (typeof tool !== "string") return undefined;
    tools.push(tool);
  }
  return hasEnded ? tools : undefined;
}
