// OpenCode 1 does not record where a fork came from, but the copied messages keep their times. So each session
// notes the times of its messages, in a file that it shares with all that begin with the same message.
import * as z from "zod";
import { Journal, journalPath } from "../../runtime/journal.ts";
import { dataOf, type History } from "../../transcript/history.ts";

const FOLDER = "opencode-forks";
const MESSAGE_ENTRY = "jev:message";
const messageSchema = z.object({ sessionId: z.string(), time: z.number() });

/** Of prompts and of commands' answers. */
const timesIn = (history: History): number[] =>
  history.flatMap(({ kind, time }) => (kind === "prompt" || kind === "other" ? Number(time) : []));

async function notesFor(home: string, [first]: readonly number[]) {
  const journal = await Journal.open(journalPath(home, FOLDER, String(first)), []);
  return { journal, notes: dataOf(journal.history(), MESSAGE_ENTRY, messageSchema) };
}

/** Lets a fork that holds the session's latest message find the session. */
export async function noteLatestMessage(home: string, sessionId: string, history: History): Promise<void> {
  const times = timesIn(history);
  const time = times.at(-1);
  if (time === undefined) return;
  const { journal, notes } = await notesFor(home, times);
  if (notes.some((note) => note.time === time && note.sessionId === sessionId)) return;
  journal.append(MESSAGE_ENTRY, { sessionId, time });
  await journal.flush();
}

/** The sessions that this one may be a fork of, oldest first. There are several if a fork has added no message. */
export async function originsOf(home: string, sessionId: string, history: History): Promise<string[]> {
  const times = timesIn(history);
  if (times.length === 0) return [];
  const { notes } = await notesFor(home, times);
  if (notes.some((note) => note.sessionId === sessionId)) return [];
  const noted = new Set(notes.map(({ time }) => time));
  const latest = times.findLast((time) => noted.has(time));
  return notes.filter(({ time }) => time === latest).map((note) => note.sessionId);
}
