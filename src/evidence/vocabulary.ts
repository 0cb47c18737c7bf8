import type { Place } from "../lib/paths/place.ts";

export const ACTION_KINDS = [
  "read",
  "search",
  "edit",
  "shell",
  "script",
  "poll",
  "web",
  "lsp",
  "delegate",
  "plan",
  "other",
] as const;
export type ActionKind = (typeof ACTION_KINDS)[number];

/** The switches of a permission preset. */
export const CATEGORIES = ["file-read", "file-write", "shell", "web", "lsp", "mcp"] as const;
export type Category = (typeof CATEGORIES)[number];

/**
 * The names of the fields of a tool's input that hold each thing. `edits.path` is the `path` of each item of `edits`.
 * A tool is asked only for the fields that its kind can have, so one name may serve two ends.
 */
export interface Fields {
  readonly paths?: readonly string[];
  /** A shell line, and the folder in which it runs. */
  readonly command?: readonly string[];
  readonly directory?: readonly string[];
  /** A harness may fill it in as the call runs, and not save it. */
  readonly timeout?: string;
  /** What is typed into a running terminal. */
  readonly keys?: readonly string[];
  readonly code?: readonly string[];
  readonly patch?: readonly string[];
  /** The whole new text of a file. */
  readonly content?: readonly string[];
  /** The texts that an edit swaps: in each item of `list`, or else in the input itself. */
  readonly replacement?: { readonly list?: string; readonly before: string; readonly after: string };
  /** For a tool that shows a file's lines: the first of them, from 1, and how many. */
  readonly lines?: { readonly first: string; readonly count: string };
  /** What a search looks for, and the globs for the files that it looks in. */
  readonly pattern?: readonly string[];
  readonly glob?: readonly string[];
  /** Files that a tool of kind `other` creates. */
  readonly output?: readonly string[];
  /** What a subagent is told, and the flag that leaves it running. */
  readonly prompt?: readonly string[];
  readonly background?: string;
  /** The name of the skill that it loads. */
  readonly skill?: readonly string[];
  /** Which of its operations an `lsp` tool runs. Under the one called `move.operation`, `move.to` holds a new path. */
  readonly operation?: readonly string[];
  readonly move?: { readonly operation: string; readonly to: string };
}

/** Its own fields replace the vocabulary's. */
export interface Tool extends Fields {
  /** In any case. `*` stands for any text. */
  readonly names: readonly string[];
  readonly kind: ActionKind;
  /** The switches that it needs, where those are not its kind's. A listed tool that needs none is harmless. */
  readonly categories?: readonly Category[];
  /** Every agent reaches for it unprompted. */
  readonly isEveryday?: boolean;
  readonly isPowerShell?: boolean;
  /** A search that prints lines of the files, and not only their names. */
  readonly printsLines?: boolean;
  /** An edit that creates no file. */
  readonly onlyUpdates?: boolean;
  /** An edit whose paths may be globs. */
  readonly takesGlobs?: boolean;
  /** An edit that also changes files that it does not name, as renaming a symbol does. */
  readonly changesOthers?: boolean;
  /** A poll whose result may be a subagent's words. */
  readonly pollsSubagents?: boolean;
}

/** What the core must know of a harness's tools. Each adapter has one, and it is data alone. */
export interface Vocabulary {
  /** The first entry with a matching name counts, so exceptions precede their family. */
  readonly tools: readonly Tool[];
  /** For every tool, listed or not. */
  readonly fields: Fields;
  /** The tool with which an agent finds and activates further tools. */
  readonly toolSearch?: string;
  /** Tools whose results are instructions, and so are never pruned. */
  readonly steeringTools?: readonly string[];
  /** Lines of a patch that name a file, in their first group, other than those of the `*** Begin Patch` format. */
  readonly patchHeaders?: readonly RegExp[];
  /** A path that ends in a range of lines. Its groups are the file, the first line and the last. */
  readonly lineSelector?: RegExp;
  /** The replacements with which file tools mend a path, in their order. */
  readonly respellings?: readonly (readonly [RegExp, string])[];
  /** Where file tools take several paths in one text: each way to split it. */
  readonly pathSeparators?: readonly RegExp[];
  /** URLs that an edit takes for files of the project. */
  readonly fileUrls?: RegExp;
  /** The URLs and the files under which the harness keeps what calls and subagents have printed. */
  readonly outputUrls?: RegExp;
  readonly outputFiles?: RegExp;
  /** Whole lines that the harness adds to a result. */
  readonly addedLines?: RegExp;
}

/** Where an agent's calls run, and how to read them. */
export interface AgentPlace extends Place {
  readonly vocabulary: Vocabulary;
}

/** For a command that runs outside any harness. */
export const NO_HARNESS: Vocabulary = { tools: [], fields: {} };

/** Known whatever the harness. */
const OWN_TOOLS: readonly Tool[] = [
  { names: ["jev_code_search"], kind: "search", paths: ["path"] },
  { names: ["jev_recall", "compress", "acpm", "aasm"], kind: "other" },
];

/** A script or a subagent can run any command. */
const CATEGORIES_OF_KIND: Partial<Record<ActionKind, readonly Category[]>> = {
  read: ["file-read"],
  search: ["file-read"],
  edit: ["file-write"],
  shell: ["shell"],
  script: ["shell"],
  delegate: ["shell"],
  web: ["web"],
  lsp: ["lsp"],
};

const matchers = new WeakMap<Tool, RegExp>();

function isNamed(tool: Tool, name: string): boolean {
  const source = (pattern: string): string => pattern.replace(/[^\w*]/g, "\\$&").replaceAll("*", ".*");
  const matcher = matchers.get(tool) ?? new RegExp(`^(?:${tool.names.map(source).join("|")})$`, "i");
  matchers.set(tool, matcher);
  return matcher.test(name);
}

/** Undefined for a tool that is not listed. */
export function findTool({ tools }: Vocabulary, name: string): Tool | undefined {
  return OWN_TOOLS.find((tool) => isNamed(tool, name)) ?? tools.find((tool) => isNamed(tool, name));
}

/** How to read a tool's calls. An unlisted one is of kind `other`, with the usual fields. */
export function describeTool(vocabulary: Vocabulary, name: string): Tool {
  return { names: [], kind: "other", ...vocabulary.fields, ...findTool(vocabulary, name) };
}

/** What a tool does, from its name alone. MCP tools and unlisted ones are `other`. */
export function toolKind(vocabulary: Vocabulary, name: string): ActionKind {
  return findTool(vocabulary, name)?.kind ?? "other";
}

/** The switches of a permission preset that a tool needs. */
export function toolCategories(vocabulary: Vocabulary, name: string): readonly Category[] {
  const tool = findTool(vocabulary, name);
  return tool?.categories ?? CATEGORIES_OF_KIND[tool?.kind ?? "other"] ?? [];
}
