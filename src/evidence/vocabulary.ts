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

export interface Tool {
  /** In any case. `*` stands for any text. */
  readonly names: readonly string[];
  readonly kind: ActionKind;
  /** The switches that it needs, where those are not its kind's. */
  readonly categories?: readonly Category[];
  /** Every agent reaches for it unprompted. */
  readonly isEveryday?: boolean;
}

/** What the core must know of a harness's tools. Each adapter has one, and it is data alone. */
export interface Vocabulary {
  /** The first entry with a matching name counts, so exceptions precede their family. */
  readonly tools: readonly Tool[];
  /** The tool with which an agent finds and activates further tools. */
  readonly toolSearch?: string;
}

/** Where an agent's calls run, and how to read them. */
export interface AgentPlace extends Place {
  readonly vocabulary: Vocabulary;
}

/** For a command that runs outside any harness. */
export const NO_HARNESS: Vocabulary = { tools: [] };

/** Known whatever the harness. */
const OWN_TOOLS: readonly Tool[] = [
  { names: ["jev_code_search"], kind: "search" },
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

/** What a tool does, from its name alone. MCP tools and unlisted ones are `other`. */
export function toolKind(vocabulary: Vocabulary, name: string): ActionKind {
  return findTool(vocabulary, name)?.kind ?? "other";
}

/** The switches of a permission preset that a tool needs. */
export function toolCategories(vocabulary: Vocabulary, name: string): readonly Category[] {
  const tool = findTool(vocabulary, name);
  return tool?.categories ?? CATEGORIES_OF_KIND[tool?.kind ?? "other"] ?? [];
}
