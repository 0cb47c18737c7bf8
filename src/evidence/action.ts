import { isRecord } from "../lib/files/parse.ts";
import { isUrl, toolPath } from "../lib/paths/opened.ts";
import type { Place } from "../lib/paths/place.ts";
import { withWindowsDrives } from "../lib/paths/resolve.ts";
import { errorMessage } from "../lib/text/error.ts";
import type { SimpleCommand } from "../shell/command.ts";
import { type FileEffects, fileEffects } from "../shell/files.ts";
import { parseShell } from "../shell/parse.ts";
import { patchPaths } from "../shell/patch.ts";
import { powershellAsBash } from "../shell/powershell.ts";
import { codeWritesFiles } from "../shell/rewriters.ts";
import type { ToolCall } from "./call.ts";
import { type ActionKind, type AgentPlace, toolKind } from "./vocabulary.ts";

/** What a tool call would do, read from its input alone. Plain JSON data. */
export interface Action extends FileEffects {
  readonly kind: ActionKind;
  /** A shell call's commands, in the order in which they start. */
  readonly commands: SimpleCommand[];
  /** Those of `writes` that a patch deletes, and those that it updates. */
  readonly patch?: { readonly deletes: string[]; readonly updates: string[] };
}

const PATH_KEYS = ["path", "paths", "file_path", "file_paths", "filePath", "file"];
/** omp's `edit` opens each file's section with `[PATH#HASH]`. */
const HASHLINE_HEADER = /^\[(.+)#\w{1,64}\][ \t]*$/gm;
/** And moves it with a line `MV PATH`. */
const HASHLINE_MOVE = /^MV[ \t]+["']?([^"'\r\n]+)["']?[ \t]*$/gm;

/** Never throws and never touches the file system. What cannot be read is named in `unresolved`. */
export function parseAction(call: ToolCall, place: AgentPlace): Action {
  const kind = toolKind(place.vocabulary, call.tool);
  return actionOf(kind, () => describe(kind, call, place));
}

/** What a Bash line would do. Never throws either. */
export function shellAction(line: string, place: Place): Action {
  return actionOf("shell", () => describeShell(withWindowsDrives(line), place));
}

function actionOf(kind: ActionKind, read: () => Partial<Action>): Action {
  const nothing: Action = { kind, reads: [], writes: [], unresolved: [], changesFiles: false, commands: [] };
  try {
    return { ...nothing, ...read() };
  } catch (error) {
    return { ...nothing, unresolved: [errorMessage(error)], changesFiles: kind === "edit" };
  }
}

function describe(kind: ActionKind, { tool, input }: ToolCall, place: Place): Partial<Action> {
  const named = namedPaths(input);
  const absolute = (paths: string[]): string[] =>
    unique(paths.filter((path) => !isUrl(path)).map((path) => toolPath(path, place)));
  switch (kind) {
    case "shell": {
      const [source] = strings(input.command);
      const [cwd = "."] = strings(input.cwd ?? input.workdir);
      if (source === undefined) return {};
      const bash = tool.toLowerCase() === "powershell" ? powershellAsBash(source) : withWindowsDrives(source);
      return describeShell(bash, { ...place, cwd: toolPath(cwd, place) });
    }
    case "edit": {
      const patch = patchIn(input);
      const paths = editedPaths(input);
      // Of omp's URLs, only a merge conflict stands for a file here.
      if (paths.length > 0 && paths.every((path) => isUrl(path) && !path.startsWith("conflict:"))) return {};
      const globs = tool.startsWith("ast_") ? paths.filter((path) => path.includes("*")) : [];
      // A rename also reaches every file that uses the symbol.
      const open = paths.every(isUrl) || tool === "lsp_rename";
      const writes = absolute(paths.filter((path) => !globs.includes(path)));
      const verbs = { deletes: absolute(patchPaths(patch, "Delete")), updates: absolute(patchPaths(patch, "Update")) };
      return { writes, unresolved: open ? [tool] : globs, changesFiles: true, ...(patch !== "" && { patch: verbs }) };
    }
    case "search":
      return { reads: absolute(named.length > 0 ? named : ["."]) };
    case "read":
    case "lsp":
      return { reads: absolute(named) };
    case "script":
      return strings(input.code).some(codeWritesFiles) ? { changesFiles: true, unresolved: [tool] } : {};
    default: {
      const writes = tool === "generate_image" ? absolute(strings(input.output_path)) : [];
      return { writes, changesFiles: writes.length > 0 };
    }
  }
}

/** The paths in the usual fields of a tool's input, as typed. */
export function namedPaths(input: ToolCall["input"]): string[] {
  return PATH_KEYS.flatMap((key) => strings(input[key]));
}

/** The files that an edit tool names, in its fields and in its patch, as typed. */
export function editedPaths(input: ToolCall["input"]): string[] {
  const patch = patchIn(input);
  const headers = [...patch.matchAll(HASHLINE_HEADER), ...patch.matchAll(HASHLINE_MOVE)];
  const edits = Array.isArray(input.edits) ? input.edits.filter(isRecord) : [];
  return [
    ...namedPaths(input),
    ...edits.flatMap((edit) => [...namedPaths(edit), ...strings(edit.rename)]),
    ...patchPaths(patch),
    ...headers.map(([, path = ""]) => path.trim()),
  ];
}

function patchIn(input: ToolCall["input"]): string {
  return strings(input.input ?? input.patch)[0] ?? "";
}

function describeShell(source: string, place: Place): Partial<Action> {
  const { commands, problems } = parseShell(source, place);
  const effects = commands.map(fileEffects);
  return {
    commands,
    reads: unique(effects.flatMap((effect) => effect.reads)),
    writes: unique(effects.flatMap((effect) => effect.writes)),
    unresolved: unique([...problems, ...effects.flatMap((effect) => effect.unresolved)]),
    changesFiles: effects.some((effect) => effect.changesFiles),
  };
}

export function strings(value: unknown): string[] {
  if (value === undefined) return [];
  return (Array.isArray(value) ? value : [value]).filter(
    (item): item is string => typeof item === "string" && item !== "",
  );
}

function unique(items: readonly string[]): string[] {
  return [...new Set(items)];
}
