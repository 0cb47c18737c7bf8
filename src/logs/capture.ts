import { type CommandOptions, startCommand } from "./command.ts";
import { type Excerpt, Excerpter } from "./excerpt.ts";
import { plain, type Redact } from "./plain.ts";
import type { Ending, Progress } from "./report.ts";
import { type Saved, SavedLog } from "./saved-log.ts";

const PROGRESS_MS = 250;
/** Enough of the output's end to hold its latest line. */
const LATEST_BYTES = 4096;

export interface Captured extends Saved, Ending {
  readonly excerpt: Excerpt;
}

/** Reads a log to its end, no faster than it can be saved. */
export async function captureLog(log: AsyncIterable<Buffer>, excerpter: Excerpter): Promise<Captured> {
  const saved = await SavedLog.create();
  try {
    for await (const chunk of log) {
      const written = saved.write(chunk);
      excerpter.push(chunk);
      await written;
    }
  } catch (error) {
    await saved.close();
    throw error;
  }
  return { excerpt: excerpter.end(), ...(await saved.close()) };
}

export async function captureCommand(
  options: CommandOptions,
  redact: Redact,
  onProgress: (progress: Progress) => void,
): Promise<Captured> {
  const startedAt = Date.now();
  const excerpter = new Excerpter(redact);
  let recent = Buffer.alloc(0);
  async function* watched(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    for await (const chunk of chunks) {
      recent = Buffer.concat([recent, chunk.subarray(-LATEST_BYTES)]).subarray(-LATEST_BYTES);
      yield chunk;
    }
  }
  const { output, ended } = startCommand(options);
  const timer = setInterval(() => {
    // A line whose start was cut off could begin with half a secret.
    const whole = recent
      .toString()
      .split(/[\r\n]/)
      .slice(recent.length < LATEST_BYTES ? 0 : 1);
    const latest = plain(whole.findLast((line) => plain(line) !== "") ?? "", redact);
    onProgress({ seconds: Math.floor((Date.now() - startedAt) / 1000), lineCount: excerpter.lineCount, latest });
  }, PROGRESS_MS);
  try {
    return { ...(await captureLog(watched(output), excerpter)), ...(await ended) };
  } finally {
    clearInterval(timer);
  }
}
