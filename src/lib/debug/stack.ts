import { existsSync, readFileSync } from "node:fs";
import nodeModule, { type SourceMap, type SourceMapping } from "node:module";
import { fileURLToPath } from "node:url";

/** `name (place:line:column)`, or the place alone. Node and Bun agree on this. */
const FRAME = /^(async |new )?(?:(.*?) \()?(.+?)(?:\?[^:]*)?:(\d+):(\d+)\)?$/;
/** The bundler's names for functions, classes and private members are this short. */
const MINIFIED_NAME = /(?<![\w$#])#?[\w$]{1,3}(?![\w$])/g;
const OUR_SOURCE = /^\.\.\/(?=src\/|node_modules\/)/;

interface Bundle {
  readonly map: SourceMap;
  readonly lines: readonly string[];
}

const bundles = new Map<string, Bundle | undefined>();

/** An error's stack frames, with the source's names and positions wherever a bundle has its source map beside it. */
export function framesOf(error: unknown): string[] {
  if (!(error instanceof Error)) return [];
  // A message may have lines that look like frames.
  const stack = (error.stack ?? "").replace(error.message, "");
  return [...stack.matchAll(/^ +at (.+)$/gm)].map(([, frame = ""]) => inSource(frame) ?? frame);
}

function inSource(frame: string): string | undefined {
  const [, kind = "", name, place = "", ...position] = FRAME.exec(frame) ?? [];
  const [line = 0, column = 0] = position.map((number) => Number(number) - 1);
  const bundle = bundleAt(place);
  const found = bundle && mappingAt(bundle, line, column);
  if (!bundle || found?.originalSource === undefined) return undefined;
  const source = found.originalSource.replace(OUR_SOURCE, "");
  const at = `${source}:${Number(found.originalLine) + 1}:${Number(found.originalColumn) + 1}`;
  const named = name?.replace(MINIFIED_NAME, (short) => sourceName(bundle, short, line) ?? short);
  return kind + (named ? `${named} (${at})` : at);
}

/** A function is named before its body, so the nearest use of the name above a frame says what it stands for. */
function sourceName(bundle: Bundle, short: string, from: number): string | undefined {
  const word = new RegExp(`(?<![\\w$#])${short.replaceAll("$", "\\$")}(?![\\w$])`, "g");
  for (let line = from; line >= 0; line--) {
    for (const { index } of bundle.lines[line]?.matchAll(word) ?? []) {
      const found = mappingAt(bundle, line, index);
      // Anywhere else, the word is inside a string.
      if (found.generatedLine === line && found.generatedColumn === index) return found.name;
    }
  }
  return undefined;
}

function mappingAt({ map }: Bundle, line: number, column: number): Partial<SourceMapping> & { name?: string } {
  return map.findEntry(line, column);
}

/** Maps are read here, on demand: with the runtime's own support, every start would parse them. */
function bundleAt(place: string): Bundle | undefined {
  if (!bundles.has(place)) {
    const path = place.startsWith("file:") ? fileURLToPath(place) : place;
    const map = existsSync(`${path}.map`) && new nodeModule.SourceMap(JSON.parse(readFileSync(`${path}.map`, "utf8")));
    bundles.set(place, map ? { map, lines: readFileSync(path, "utf8").split("\n") } : undefined);
  }
  return bundles.get(place);
}
