/** Checks the direction of every import in `src`, type and dynamic imports included: `npm run lint:imports`. */
import { readdirSync, readFileSync } from "node:fs";
import { join, posix, sep } from "node:path";
import { fileURLToPath } from "node:url";

/** A folder may import only those after it. */
const FOLDERS = [
  "adapters",
  "setup",
  "router",
  "features",
  "runtime",
  "engine",
  "advisors",
  "transcript",
  "evidence",
  "shell",
  "judge",
  "config",
  "lib",
];
/** The `jev` command reads pi's sessions, installs into pi and starts the MCP server. */
const ADAPTER_IMPORTS: Readonly<Record<string, readonly string[]>> = {
  "adapters/cli": ["adapters/pi", "adapters/opencode", "adapters/mcp", "adapters/hooks", "adapters/hermes"],
  "adapters/hooks": ["adapters/mcp"],
  "adapters/hermes": ["adapters/hooks", "adapters/mcp"],
};
const RELATIVE_IMPORT = /\b(?:from|import|import\s*\()\s*["'`](\.\.?\/[^"'`]+)["'`]/g;

type Import = readonly [from: string, to: string];

const rankOf = (file: string): number => FOLDERS.findIndex((folder) => file.startsWith(`${folder}/`));
/** Such as `adapters/pi` or `features/pins`. */
const subfolderOf = (file: string): string => file.split("/", 2).join("/");

function problemOf([from, to]: Import): string | undefined {
  if (rankOf(to) < 0) return to === "../package.json" ? undefined : "it is outside the listed folders";
  if (rankOf(to) < rankOf(from)) return `${FOLDERS[rankOf(from)]} may not import ${FOLDERS[rankOf(to)]}`;
  const [own, other] = [subfolderOf(from), subfolderOf(to)];
  const isAllowed = !to.startsWith("adapters/") || own === other || ADAPTER_IMPORTS[own]?.includes(other);
  return isAllowed ? undefined : `${own} may not import ${other}`;
}

/** At least one cycle from each group of nodes that can all reach each other. */
function cyclesIn(imports: readonly Import[]): string[] {
  const targets = new Map<string, Set<string>>();
  for (const [from, to] of imports) targets.set(from, (targets.get(from) ?? new Set<string>()).add(to));
  const visited = new Set<string>();
  function visit(node: string, path: readonly string[]): string[] {
    if (path.includes(node)) return [[...path.slice(path.indexOf(node)), node].join(" -> ")];
    if (visited.has(node)) return [];
    visited.add(node);
    return [...(targets.get(node) ?? [])].flatMap((next) => visit(next, [...path, node]));
  }
  return [...targets.keys()].flatMap((node) => visit(node, []));
}

/** `sources` holds each file's text, by its path within `src`. */
export function importProblems(sources: Readonly<Record<string, string>>): string[] {
  const imports = Object.entries(sources).flatMap(([from, text]) => {
    const targets = Array.from(text.matchAll(RELATIVE_IMPORT), ([, path = ""]) => posix.join(from, "..", path));
    return [...new Set(targets)].map((to): Import => [from, to]);
  });
  const betweenFeatures = imports
    .map(([from, to]): Import => [subfolderOf(from), subfolderOf(to)])
    .filter(([from, to]) => from !== to && from.startsWith("features/") && to.startsWith("features/"));
  return [
    ...Object.keys(sources).flatMap((file) => (rankOf(file) < 0 ? `${file} is outside the listed folders` : [])),
    ...imports.flatMap((one) => {
      const problem = problemOf(one);
      return problem ? `${one.join(" imports ")}: ${problem}` : [];
    }),
    ...cyclesIn(betweenFeatures).map((cycle) => `cycle between features: ${cycle}`),
    ...cyclesIn(imports).map((cycle) => `cycle between files: ${cycle}`),
  ];
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const files = readdirSync("src", { recursive: true, encoding: "utf8" }).filter((name) =>
    /\.[cm]?[jt]sx?$/.test(name),
  );
  const sources = files.sort().map((name) => [name.replaceAll(sep, "/"), readFileSync(join("src", name), "utf8")]);
  const problems = importProblems(Object.fromEntries(sources));
  for (const problem of problems) console.error(problem);
  if (problems.length > 0) process.exitCode = 1;
}
