// The b-trees of a SQLite file. Damage shows as a RangeError.
import type { Pages } from "./pages.ts";

/** A blob reads as null. */
export type Value = string | number | null;

const [INDEX_INTERIOR, TABLE_INTERIOR, INDEX_LEAF, TABLE_LEAF] = [2, 5, 10, 13];
/** By the serial types below 12. */
const VALUE_BYTES = [0, 1, 2, 3, 4, 6, 8, 8, 0, 0, 0, 0];

class Cursor {
  readonly bytes: Buffer;
  at: number;

  constructor(bytes: Buffer, at: number) {
    this.bytes = bytes;
    this.at = at;
  }

  varint(): number {
    let value = 0;
    for (let index = 0; index < 8; index++) {
      const byte = this.bytes.readUInt8(this.at++);
      value = value * 128 + (byte & 0x7f);
      if (byte < 0x80) return value;
    }
    return value * 256 + this.bytes.readUInt8(this.at++);
  }

  pageNumber(): number {
    this.at += 4;
    return this.bytes.readUInt32BE(this.at - 4);
  }
}

function valueIn(bytes: Buffer, type: number): Value {
  if (type >= 12) return type % 2 === 1 ? bytes.toString() : null;
  if (type === 8 || type === 9) return type - 8;
  if (type === 7) return bytes.readDoubleBE();
  if (type === 6) return Number(bytes.readBigInt64BE());
  return type === 0 ? null : bytes.readIntBE(0, bytes.length);
}

function valuesOf(record: Buffer): Value[] {
  const header = new Cursor(record, 0);
  const headerEnd = header.varint();
  const values: Value[] = [];
  for (let at = headerEnd; header.at < headerEnd; ) {
    const type = header.varint();
    const end = at + (VALUE_BYTES[type] ?? Math.floor((type - 12) / 2));
    values.push(valueIn(record.subarray(at, end), type));
    at = end;
  }
  return values;
}

/** A long record starts in its cell, and goes on through a chain of pages. */
function recordAt(pages: Pages, cell: Cursor, length: number, isTable: boolean): Value[] {
  const usable = pages.usableBytes;
  const most = isTable ? usable - 35 : Math.floor(((usable - 12) * 64) / 255) - 23;
  if (length <= most) return valuesOf(cell.bytes.subarray(cell.at, cell.at + length));
  if (length > pages.count * usable) throw new RangeError("A record is longer than the file.");
  const least = Math.floor(((usable - 12) * 32) / 255) - 23;
  const fitted = least + ((length - least) % (usable - 4));
  const local = fitted <= most ? fitted : least;
  const pieces = [cell.bytes.subarray(cell.at, cell.at + local)];
  let next = cell.bytes.readUInt32BE(cell.at + local);
  for (let read = local; read < length; read += usable - 4) {
    const page = pages.read(next);
    pieces.push(page.subarray(4, usable));
    next = page.readUInt32BE(0);
  }
  return valuesOf(Buffer.concat(pieces, length));
}

function nodeAt(pages: Pages, number: number, seen: Set<number>): { kind: number; cells: Cursor[]; last?: number } {
  if (seen.has(number)) throw new RangeError("The pages form a ring.");
  seen.add(number);
  const page = pages.read(number);
  const start = number === 1 ? 100 : 0;
  const kind = page.readUInt8(start);
  const isLeaf = kind === TABLE_LEAF || kind === INDEX_LEAF;
  if (!isLeaf && kind !== TABLE_INTERIOR && kind !== INDEX_INTERIOR)
    throw new RangeError("A page is of no known kind.");
  const cellAt = (index: number): Cursor => new Cursor(page, page.readUInt16BE(start + (isLeaf ? 8 : 12) + 2 * index));
  const cells = Array.from({ length: page.readUInt16BE(start + 3) }, (_, index) => cellAt(index));
  return { kind, cells, last: isLeaf ? undefined : page.readUInt32BE(start + 8) };
}

/** A table's rows in the order of their ids: all of them, or only the one with this id. */
export function* tableRows(
  pages: Pages,
  root: number,
  only?: number,
  seen = new Set<number>(),
): Generator<{ rowid: number; values: Value[] }> {
  const { kind, cells, last } = nodeAt(pages, root, seen);
  for (const cell of cells) {
    const [lengthOrChild, rowid] = [kind === TABLE_LEAF ? cell.varint() : cell.pageNumber(), cell.varint()];
    if (only !== undefined && rowid < only) continue;
    if (kind !== TABLE_LEAF) yield* tableRows(pages, lengthOrChild, only, seen);
    else if (rowid === (only ?? rowid)) yield { rowid, values: recordAt(pages, cell, lengthOrChild, true) };
    if (only !== undefined) return;
  }
  if (last !== undefined) yield* tableRows(pages, last, only, seen);
}

/** The ids of the rows that an index lists under this text in its first column. */
export function* indexedRowids(pages: Pages, root: number, key: string, seen = new Set<number>()): Generator<number> {
  const { cells, last } = nodeAt(pages, root, seen);
  for (const cell of cells) {
    const child = last === undefined ? undefined : cell.pageNumber();
    const values = recordAt(pages, cell, cell.varint(), false);
    const [first] = values;
    const order = typeof first === "string" ? Buffer.from(first).compare(Buffer.from(key)) : -1;
    if (order < 0) continue;
    if (child !== undefined) yield* indexedRowids(pages, child, key, seen);
    if (order > 0) return;
    yield Number(values.at(-1));
  }
  if (last !== undefined) yield* indexedRowids(pages, last, key, seen);
}
