import { parseJson } from "../../../lib/files/parse.ts";
import { type Row, readRows } from "../../../lib/sqlite/rows.ts";
import { type ListedSession, pathWithin } from "../../../runtime/saved/format.ts";
import { type Fields, fieldsOf, numberOf, stringOf } from "../messages.ts";
import { listed } from "./listed.ts";

const dataOf = ({ id, data }: Row): Fields => ({ ...fieldsOf(parseJson(stringOf(data))), id });
const byId = (a: Row, b: Row): number => (stringOf(a.id) < stringOf(b.id) ? -1 : 1);

function messagesOfVersion1(file: string, id: string): Fields[] {
  const parts = new Map<unknown, Fields[]>();
  for (const row of [...readRows(file, "part", ["session_id", id])].sort(byId)) {
    parts.set(row.message_id, [...(parts.get(row.message_id) ?? []), dataOf(row)]);
  }
  return [...readRows(file, "message", ["session_id", id])]
    .sort((a, b) => numberOf(a.time_created) - numberOf(b.time_created) || byId(a, b))
    .map((row) => ({ info: dataOf(row), parts: parts.get(row.id) }));
}

function messagesOfVersion2(file: string, id: string): Fields[] {
  return [...readRows(file, "session_message", ["session_id", id])]
    .sort((a, b) => numberOf(a.seq) - numberOf(b.seq))
    .map((row) => ({ ...dataOf(row), type: row.type }));
}

/** Both versions use one file. A session that is in the tables of both is taken from those that changed last. */
export function sessionsInDatabase(file: string): ListedSession[] {
  const sessions = new Map<string, ListedSession>();
  const tables = { session_v2: messagesOfVersion2, session: messagesOfVersion1 };
  for (const [table, messagesOf] of Object.entries(tables)) {
    for (const { id, directory, parent_id: parentID, time_updated: updated, revert } of readRows(file, table)) {
      if (typeof id !== "string" || typeof directory !== "string") continue;
      const info = { id, directory, parentID, time: { updated }, revert: parseJson(stringOf(revert)) };
      const session = listed(pathWithin(file, id), info, () => messagesOf(file, id));
      if (session.savedAt > (sessions.get(id)?.savedAt ?? -1)) sessions.set(id, session);
    }
  }
  return [...sessions.values()];
}
