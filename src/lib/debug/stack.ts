import { existsSync, readFileSync } from "node:fs";
import nodeModule, { type SourceMap, type SourceMapping } from "node:module";
import { fileURLToPath } from "node:url";

/** `name (place:line:column)`, or the place alone. Node and Bun agree on this. */
const FRAME = /^(?:async )?(?:.*? \()?(.+?)(?:\?[^:]*)?:(\d+):(\d+)\)?$/;

const maps = new Map<string, SourceMap | undefined>();

/** An error's stack frames. One in our own bundled code is given as its file and line in the source. */
export function framesOf(error: unknown): string[] {
  if (!(error instanceof Error)) return [];
  // A message may have lines that look like frames.
  const stack = (error.stack ?? "").replace(error.message, "");
  return [...stack.matchAll(/^ +at (.+)$/gm)].map(([, frame = ""]) => inSource(frame) ?? frame);
}

function inSource(frame: string): string | undefined {
  const [, place = "", line, column] = FRAME.exec(frame) ?? [];
  const found: Partial<SourceMapping> = mapOf(place)?.findEntry(Number(line) - 1, Number(column) - 1) ?? {};
  return found.originalSource && `${found.originalSource.replace(/^\.\.\//, "")}:${Number(found.originalLine) + 1}`;
}

/** Maps are read here, on demand: with the runtime's own support, every start would parse them. */
function mapOf(place: string): SourceMap | undefined {
  if (!maps.has(place)) {
    const path = `${place.startsWith("file:") ? fileURLToPath(place) : place}.map`;
    maps.set(place, existsSync(path) ? new nodeModule.SourceMap(JSON.parse(readFileSync(path, "utf8"))) : undefined);
  }
  return maps.get(place);
}
