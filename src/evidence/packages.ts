import { basename, dirname, relative, resolve, sep } from "node:path";
import { parse } from "jsonc-parser";
import { isRecord } from "../lib/files/parse.ts";
import { isInside } from "../lib/paths/resolve.ts";

export interface WorkspacePackage {
  readonly name: string;
  /** Absolute. */
  readonly folder: string;
  /** The names of the workspace's other packages that it depends on. */
  readonly dependencies: string[];
}

interface Manifest {
  /** Absolute. */
  readonly path: string;
  readonly text: string;
}

/** What one manifest says. Its dependencies may be any words: those that name no package are dropped. */
interface Declared {
  readonly name: string | undefined;
  readonly dependencies: readonly string[];
}

type Reader = (manifest: Manifest, all: readonly Manifest[]) => Declared;

const READERS: ReadonlyMap<string, Reader> = new Map([
  ["package.json", readNpm],
  ["Cargo.toml", readCargo],
  ["pyproject.toml", readPython],
  ["go.mod", readGo],
  ["pom.xml", readMaven],
  ["build.gradle", readGradle],
  ["build.gradle.kts", readGradle],
]);
/** It declares no package, but Gradle's projects are named from its folder. */
const GRADLE_SETTINGS = /^settings\.gradle(?:\.kts)?$/;

export function isManifest(path: string): boolean {
  return READERS.has(basename(path)) || GRADLE_SETTINGS.test(basename(path));
}

/** The packages that these manifests declare. A damaged file gives what can be read of it; one with no name, nothing. */
export function packagesIn(manifests: readonly Manifest[]): WorkspacePackage[] {
  const all = manifests.map(({ path, text }) => ({ path, text: text.replace(/^\uFEFF/, "") }));
  return [...new Set(READERS.values())].flatMap((read) => {
    const declared = all.flatMap((manifest) => {
      if (READERS.get(basename(manifest.path)) !== read) return [];
      const { name, dependencies } = read(manifest, all);
      return name ? [{ name, folder: dirname(manifest.path), dependencies }] : [];
    });
    const known = new Map(declared.map(({ name }) => [looseName(name), name]));
    return declared.map(({ name, folder, dependencies }) => {
      const siblings = new Set(dependencies.flatMap((word) => known.get(looseName(word)) ?? []));
      return { name, folder, dependencies: [...siblings].filter((other) => other !== name) };
    });
  });
}

/** Python and Cargo take `a_b` for `a-b`, and Gradle's `projects.coreApi` is `:core-api`. */
function looseName(name: string): string {
  return name.toLowerCase().replace(/[-_.]/g, "");
}

function captures(text: string, pattern: RegExp): string[] {
  return Array.from(text.matchAll(pattern), (match) => match[1] ?? "");
}

function readNpm({ text }: Manifest): Declared {
  const json = parseLeniently(text);
  const lists = Object.entries(json).filter(([key]) => /^(?:d|devD|peerD|optionalD)ependencies$/.test(key));
  return {
    name: typeof json.name === "string" ? json.name : undefined,
    dependencies: lists.flatMap(([, list]) => (isRecord(list) ? Object.keys(list) : [])),
  };
}

function parseLeniently(text: string): Readonly<Record<string, unknown>> {
  try {
    const value: unknown = parse(text);
    return isRecord(value) ? value : {};
  } catch {
    // The parser recurses, so very deep text fills the stack.
    return {};
  }
}

const TOML_KEY = /^["']?([\w-]+)["']?[ \t]*[.=]/gm;
const TOML_NAME = /^name[ \t]*=[ \t]*["']([^"'\n]+)/m;

/** The trimmed lines under each `[header]` that matches. Names are all that is needed, so no TOML parser is loaded. */
function tables(text: string, header: RegExp): string {
  let isWanted = false;
  const wanted = text.split("\n").flatMap((raw) => {
    const line = raw.replace(/(?:^|\s)#.*/, "").trim();
    if (line.startsWith("[")) isWanted = header.test(line.replace(/[[\]\s]/g, ""));
    return isWanted ? [line] : [];
  });
  return wanted.join("\n");
}

function readCargo({ text }: Manifest): Declared {
  const listed = tables(text, /^(?!workspace\.).*dependencies(?:\.[\w-]+)?$/);
  return {
    name: TOML_NAME.exec(tables(text, /^package$/))?.[1],
    dependencies: [TOML_KEY, /dependencies\.([\w-]+)\]/g, /\bpackage ?= ?["']([\w-]+)/g].flatMap((pattern) =>
      captures(listed, pattern),
    ),
  };
}

function readPython({ text }: Manifest): Declared {
  const required = tables(text, /^(?:project(?:\.optional-dependencies)?|dependency-groups)$/);
  return {
    name: TOML_NAME.exec(tables(text, /^(?:project|tool\.poetry)$/))?.[1],
    dependencies: [
      ...captures(required, /(?:^|[[,] ?)["']([\w.-]+)/gm),
      ...captures(tables(text, /^tool\.poetry\..*dependencies$/), TOML_KEY),
    ],
  };
}

function readGo({ text }: Manifest): Declared {
  const words = text.replace(/\/\/.*/g, "").split(/[\s"]+/);
  return { name: words.includes("module") ? words[words.indexOf("module") + 1] : undefined, dependencies: words };
}

/** A project's own `artifactId` is the one directly in `<project>`; the others are its parent's and its dependencies'. */
function readMaven({ text }: Manifest): Declared {
  const open: string[] = [];
  const dependencies: string[] = [];
  let name: string | undefined;
  for (const [, closing, tag, rest = "", content = ""] of text.matchAll(
    /<!--[\s\S]*?(?:-->|$)|<(\/?)([\w.:-]{1,80})([^<>]{0,1000})>([^<]*)/g,
  )) {
    if (tag === undefined || rest.endsWith("/")) continue;
    if (tag === "artifactId" && !closing && open.length === 1) name = content.trim();
    if (tag === "artifactId" && !closing && open.length === 3 && open[1] === "dependencies")
      dependencies.push(content.trim());
    if (closing) open.pop();
    else open.push(tag);
  }
  return { name, dependencies };
}

function readGradle({ path, text }: Manifest, all: readonly Manifest[]): Declared {
  const folder = dirname(path);
  const [settings] = all
    .filter((other) => GRADLE_SETTINGS.test(basename(other.path)) && isInside(dirname(other.path), folder))
    .sort((a, b) => dirname(b.path).length - dirname(a.path).length);
  const root = dirname(settings?.path ?? folder);
  const moves = settings?.text.matchAll(/project\(["']([\w:.-]+)["']\)\.projectDir[^"'\n]{1,80}["']([^"'\n]+)/g) ?? [];
  const moved = [...moves].find(([, , to = ""]) => resolve(root, to) === folder)?.[1];
  return {
    name: moved ?? `:${relative(root, folder).replaceAll(sep, ":")}`,
    dependencies: [
      ...captures(text, /\bproject ?\((?:path ?[:=] ?)?["']([\w:.-]+)/g),
      ...captures(text, /\bprojects(\.[\w.]+)/g).map((accessor) => accessor.replaceAll(".", ":")),
    ],
  };
}
