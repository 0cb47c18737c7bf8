import type { TextDecoder } from "node:util";
import { decoderFor, MARK_BYTES } from "../../lib/files/decoder.ts";

/** Turns a log's bytes into text, however they are split. NULs are dropped, as a terminal drops them. */
export class LogDecoder {
  #decoder: TextDecoder | undefined;
  #held: Buffer = Buffer.alloc(0);

  write(chunk: Buffer): string {
    this.#held = this.#held.length === 0 ? chunk : Buffer.concat([this.#held, chunk]);
    return this.#decoder || this.#held.length >= MARK_BYTES ? this.#flush({ stream: true }) : "";
  }

  end(): string {
    return this.#flush({ stream: false });
  }

  #flush(options: { stream: boolean }): string {
    this.#decoder ??= decoderFor(this.#held);
    const text = this.#decoder.decode(this.#held, options);
    this.#held = Buffer.alloc(0);
    return text.replaceAll("\0", "");
  }
}
