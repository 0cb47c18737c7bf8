// The pages of a SQLite file, as https://www.sqlite.org/fileformat.html lays them out.
import { closeSync, fstatSync, openSync, readSync } from "node:fs";
import { undefinedIfAbsent } from "../files/read.ts";

const MAGIC = "SQLite format 3\0";
const LOG_HEADER_BYTES = 32;
const FRAME_HEADER_BYTES = 24;

function bytesAt(file: number, position: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  return bytes.subarray(0, readSync(file, bytes, 0, length, position));
}

export function isDatabase(path: string): boolean {
  const file = openSync(path, "r");
  try {
    return bytesAt(file, 0, MAGIC.length).toString("latin1") === MAGIC;
  } finally {
    closeSync(file);
  }
}

/** Takes no lock and writes nothing, so it cannot disturb the program that owns the file. */
export class Pages {
  /** Of each page, less what is reserved at its end. */
  readonly usableBytes: number;
  /** No more than this many pages exist. */
  readonly count: number;
  readonly #size: number;
  readonly #file: number;
  readonly #log: number | undefined;
  /** Where the write-ahead log holds a newer copy of a page. */
  readonly #logged = new Map<number, number>();

  constructor(path: string) {
    try {
      this.#log = openSync(`${path}-wal`, "r");
    } catch (error) {
      undefinedIfAbsent(error);
    }
    this.#file = openSync(path, "r");
    const header = Buffer.concat([bytesAt(this.#file, 0, 21)], 21);
    this.#size = header.readUInt16BE(16) === 1 ? 65536 : header.readUInt16BE(16);
    this.usableBytes = this.#size - header.readUInt8(20);
    if (this.#log !== undefined) this.#readLog(this.#log);
    this.count = Math.floor(fstatSync(this.#file).size / Math.max(this.#size, 1)) + this.#logged.size;
  }

  /** From 1. */
  read(number: number): Buffer {
    const logged = this.#logged.get(number);
    if (logged !== undefined && this.#log !== undefined) return bytesAt(this.#log, logged, this.#size);
    return bytesAt(this.#file, Math.max(number - 1, 0) * this.#size, this.#size);
  }

  close(): void {
    closeSync(this.#file);
    if (this.#log !== undefined) closeSync(this.#log);
  }

  /** Frames count up to the last commit. Those with another salt are left over from an earlier log. */
  #readLog(log: number): void {
    const salt = bytesAt(log, 16, 8);
    const frameBytes = FRAME_HEADER_BYTES + this.#size;
    const { size } = fstatSync(log);
    const uncommitted: [number, number][] = [];
    for (let at = LOG_HEADER_BYTES; at + frameBytes <= size; at += frameBytes) {
      const frame = bytesAt(log, at, FRAME_HEADER_BYTES);
      if (!frame.subarray(8, 16).equals(salt)) return;
      uncommitted.push([frame.readUInt32BE(0), at + FRAME_HEADER_BYTES]);
      if (frame.readUInt32BE(4) === 0) continue;
      for (const [page, position] of uncommitted.splice(0)) this.#logged.set(page, position);
    }
  }
}
