import type { Redact } from "../../lib/redaction/redact.ts";
import { type CommandOptions, startCommand } from "./command.ts";
import { type Excerpt, Excerpter } from "./excerpt.ts";
import type { ExitStatus, LogProgress } from "./report.ts";
import { SavedLog, type SavedLogInfo } from "./saved-log.ts";

const PROGRESS_MS = 250;

export interface CapturedLog extends SavedLogInfo, ExitStatus {
  readonly excerpt: Excerpt;
}

/** Reads a log to its end, no faster than it can be saved. */
export async function captureLog(
  log: AsyncIterable<Buffer>,
  excerpter: Excerpter,
  folder?: string,
): Promise<CapturedLog> {
  const saved = await SavedLog.create(folder);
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
  options: CommandOptions & { readonly logFolder?: string },
  redact: Redact,
  onProgress: (progress: LogProgress) => void,
): Promise<CapturedLog> {
  const startedAt = Date.now();
  const excerpter = new Excerpter(redact);
  const { output, ended } = await startCommand(options);
  const timer = setInterval(() => {
    const { lineCount, latest } = excerpter;
    onProgress({ seconds: Math.floor((Date.now() - startedAt) / 1000), lineCount, latest });
  }, PROGRESS_MS);
  try {
    return { ...(await captureLog(output, excerpter, options.logFolder)), ...(await ended) };
  } finally {
    clearInterval(timer);
  }
}
