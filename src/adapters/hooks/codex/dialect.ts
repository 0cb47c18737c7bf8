import * as z from "zod";
import { buildRequest } from "../../../evidence/request.ts";
import { firstEntry } from "../../../runtime/saved/lines.ts";
import type { Dialect } from "../dialect.ts";
import { CODEX_PROGRAM } from "./program.ts";
import { catchUp, takeResults } from "./results.ts";
import { EDITOR_CONTEXT, readHistory } from "./sessions/history.ts";
import { installedSkills } from "./sessions/skills.ts";

/** A transcript's first line holds the whole system prompt. */
const HEADER_BYTES = 1024 * 1024;
const headerSchema = z.object({ payload: z.object({ source: z.unknown() }) });
const subagentSchema = z.object({ subagent: z.unknown().refine(Boolean) });

export const CODEX: Dialect = {
  ...CODEX_PROGRAM,
  readHistory,
  installedSkills,
  catchUp,
  takeResults,
  readPrompt: (text) => ({ request: buildRequest(text.replace(EDITOR_CONTEXT, "")) }),
  // A hook that names `agent_id` fails wherever there is none.
  async isSubagent({ transcript_path: path }) {
    const header = path ? await firstEntry(path, headerSchema, HEADER_BYTES).catch(() => undefined) : undefined;
    return subagentSchema.safeParse(header?.entry.payload.source).success;
  },
};
