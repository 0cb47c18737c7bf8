import { resolve } from "node:path";
import type { ToolCall } from "../../evidence/call.ts";
import { digest } from "../../lib/text/digest.ts";
import type { EventOf } from "./events.ts";

const PATCH_HEADER = /^(\*\*\*[ \t]*\w+[ \t]+File:[ \t]*)(.+)$/gm;

/** A `cd` in Hermes's terminal lasts, and moves the file tools too. The core reads paths from `project`. */
export function callOf({ id, tool, args, cwd }: EventOf<"call" | "result">, project: string): ToolCall {
  const input = cwd === project ? args : { ...args, ...movedFields(tool, args, cwd) };
  return { id: id || `nested-${digest(JSON.stringify([tool, args]))}`, tool, input };
}

function movedFields(tool: string, args: ToolCall["input"], cwd: string): ToolCall["input"] {
  const full = (path: unknown): unknown =>
    typeof path === "string" && !path.startsWith("~") ? resolve(cwd, path) : path;
  if (tool === "terminal") return { workdir: full(args.workdir || ".") };
  if (tool === "search_files") return { path: full(args.path || ".") };
  if (tool === "read_file" || tool === "write_file") return { path: full(args.path) };
  if (tool !== "patch") return {};
  const header = (_line: string, opening: string, paths: string): string =>
    opening + (/move/i.test(opening) ? paths.split("->") : [paths]).map((path) => full(path.trim())).join(" -> ");
  const { path, patch } = args;
  return { path: full(path), patch: typeof patch === "string" ? patch.replace(PATCH_HEADER, header) : patch };
}
