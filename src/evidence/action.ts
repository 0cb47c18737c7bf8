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
import { textsIn, valuesIn } from "./fields.ts";
import { type ActionKind, type AgentPlace, describeTool, type Tool } from "./vocabulary.ts";

export interface Replacement {
  readonly before: string;
  readonly after: string;
}

/** What a tool call would do, read from its input alone, in no harness's terms. Plain JSON data. */
export interface Action extends FileEffects {
  readonly kind: ActionKind;
  /** The paths and URLs that a tool's fields or its patch name, as typed. */
  readonly typedPaths: string[];
  /** A shell call's line, or a script's code. */
  readonly source?: string;
  /** The command, pattern or path by which a person would know the call. */
  readonly subject?: string;
  /** A shell call's commands, in the order in which they start. */
  readonly commands: SimpleCommand[];
  /** What a read of a file's lines asks for. `path` is without any range that was typed after it. */
  readonly lines?: { readonly path: string; readonly from: number; readonly to?: number };
  /** `deletes` and `updates` are among `writes`. */
  readonly patch?: { readonly text: string; readonly deletes: string[]; readonly updates: string[] };
  readonly replacements?: Replacement[];
  /** The whole new text of the file that it writes. */
  readonly content?: string;
  /** It creates no file. */
  readonly onlyUpdates?: boolean;
  /** Its result may be a subagent's words. */
  readonly isFromSubagent?: boolean;
  /** It leaves a subagent running. */
  readonly inBackground?: boolean;
}

/** Never throws and never touches the file system. What cannot be read is named in `unresolved`. */
export function parseAction(call: ToolCall, place: AgentPlace): Action {
  const tool = describeTool(place.vocabulary, call.tool);
  const typedPaths = textsIn(call.input, tool.paths);
  const [subject] = [
    ...textsIn(call.input, tool.kind === "edit" ? [] : tool.command),
    ...textsIn(call.input, tool.pattern),
    ...typedPaths,
  ];
  return actionOf({ kind: tool.kind, typedPaths, subject }, () => describe(call, tool, typedPaths, place));
}

/** What a Bash line would do. Never throws either. */
export function shellAction(line: string, place: Place): Action {
  return actionOf({ kind: "shell", typedPaths: [], subject: line, source: line }, () =>
    describeShell(withWindowsDrives(line), place),
  );
}

function actionOf(
  known: Pick<Action, "kind" | "typedPaths" | "subject" | "source">,
  read: () => Partial<Action>,
): Action {
  const nothing: Action = { ...known, reads: [], writes: [], unresolved: [], changesFiles: false, commands: [] };
  try {
    return { ...nothing, ...read() };
  } catch (error) {
    return { ...nothing, unresolved: [errorMessage(error)], changesFiles: known.kind === "edit" };
  }
}

function describe(call: ToolCall, tool: Tool, typedPaths: string[], place: AgentPlace): Partial<Action> {
  const { input } = call;
  switch (tool.kind) {
    case "shell": {
      const [source] = textsIn(input, tool.command);
      const [cwd = "."] = textsIn(input, tool.directory);
      if (source === undefined) return {};
      const bash = tool.isPowerShell ? powershellAsBash(source) : withWindowsDrives(source);
      return { source, ...describeShell(bash, { ...place, cwd: toolPath(cwd, place) }) };
    }
    case "edit":
      return describeEdit(call, tool, typedPaths, place);
    case "search":
      return { reads: absolute(typedPaths.length > 0 ? typedPaths : ["."], place) };
    case "read":
    case "lsp": {
      const reads = absolute(typedPaths, place);
      return { reads, lines: linesAsked(reads[0], input, tool, place) };
    }
    case "script": {
      const source = textsIn(input, tool.code).join("\n");
      return codeWritesFiles(source) ? { source, changesFiles: true, unresolved: [call.tool] } : { source };
    }
    case "delegate":
      return { isFromSubagent: true, inBackground: tool.background !== undefined && input[tool.background] === true };
    default: {
      const writes = absolute(textsIn(input, tool.output), place);
      return { writes, changesFiles: writes.length > 0, isFromSubagent: tool.pollsSubagents };
    }
  }
}

function describeEdit(
  { tool: name, input }: ToolCall,
  tool: Tool,
  named: string[],
  place: AgentPlace,
): Partial<Action> {
  const { patchHeaders = [], fileUrls } = place.vocabulary;
  const [text = ""] = textsIn(input, tool.patch);
  const headed = patchHeaders.flatMap((header) => Array.from(text.matchAll(header), ([, path = ""]) => path.trim()));
  const typedPaths = [...named, ...patchPaths(text), ...headed];
  if (typedPaths.length > 0 && typedPaths.every((path) => isUrl(path) && !fileUrls?.test(path))) return { typedPaths };
  const globs = tool.takesGlobs ? typedPaths.filter((path) => path.includes("*")) : [];
  const patched = (verb: "Delete" | "Update"): string[] => absolute(patchPaths(text, verb), place);
  return {
    typedPaths,
    writes: absolute(
      typedPaths.filter((path) => !globs.includes(path)),
      place,
    ),
    unresolved: typedPaths.every(isUrl) || tool.changesOthers ? [name] : globs,
    changesFiles: true,
    patch: text === "" ? undefined : { text, deletes: patched("Delete"), updates: patched("Update") },
    replacements: replacementsIn(input, tool),
    content: valuesIn(input, tool.content).find((value) => typeof value === "string"),
    onlyUpdates: tool.onlyUpdates,
  };
}

function replacementsIn(input: ToolCall["input"], { replacement }: Tool): Replacement[] {
  if (replacement === undefined) return [];
  const list = replacement.list && input[replacement.list];
  const edits: unknown[] = Array.isArray(list) ? list : [input];
  return edits
    .filter(isRecord)
    .flatMap(({ [replacement.before]: before, [replacement.after]: after }) =>
      typeof before === "string" && typeof after === "string" ? { before, after } : [],
    );
}

function linesAsked(
  path: string | undefined,
  input: ToolCall["input"],
  { lines }: Tool,
  place: AgentPlace,
): Action["lines"] {
  if (path === undefined || lines === undefined) return undefined;
  const [, file, first, last] = place.vocabulary.lineSelector?.exec(path) ?? [];
  if (file !== undefined) return { path: file, from: Number(first), to: Number(last) };
  const from = Math.max(1, Number(input[lines.first]) || 1);
  const count = Number(input[lines.count]);
  return { path, from, to: count > 0 ? from + count - 1 : undefined };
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

function absolute(paths: readonly string[], place: Place): string[] {
  return unique(paths.filter((path) => !isUrl(path)).map((path) => toolPath(path, place)));
}

function unique(items: readonly string[]): string[] {
  return [...new Set(items)];
}
