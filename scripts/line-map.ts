import { decode, encode, type SourceMapSegment } from "@jridgewell/sourcemap-codec";

/** A source map cut down to the files and lines of our own code. Whole, the maps would be most of the package. */
export function lineMapOf(sourceMap: string): string {
  const { version, sources, mappings } = JSON.parse(sourceMap);
  const toLine = ([column, source, line = 0]: SourceMapSegment): SourceMapSegment =>
    source !== undefined && sources[source].startsWith("../src/") ? [column, source, line, 0] : [column];
  const lines = decode(mappings).map((segments) => segments.map(toLine).filter(startsAnotherLine));
  return JSON.stringify({ version, sources, names: [], mappings: encode(lines) });
}

function startsAnotherLine([, source, line]: SourceMapSegment, at: number, all: SourceMapSegment[]): boolean {
  const before = all[at - 1];
  return !before || before[1] !== source || before[2] !== line;
}
