// Both harnesses let a call run when a hook's server is dead or late. So where there are rules, each call also passes
// this check, in a process of its own that needs no server.
import { refusalByRules } from "../../features/rules.ts";
import { isRecord, parseJson } from "../../lib/files/parse.ts";
import type { Surroundings } from "../../lib/surroundings.ts";
import type { StartingCall } from "../../runtime/events.ts";
import { Journal, journalPath } from "../../runtime/journal.ts";
import type { Program } from "./dialect.ts";
import { factsOf } from "./facts.ts";
import { callIn, MAX_PAYLOAD_BYTES, readPayload } from "./payload.ts";
import { deciding, gate, type Reply } from "./reply.ts";

const UNREADABLE = `[jev] Not run. Jev could not read this call, or it is over ${MAX_PAYLOAD_BYTES / 1024 / 1024} MiB, so it was not checked against the user's rules.`;

/** Checks one call against the presets and bans on disk. If this rejects, the guard's script denies the call. */
export async function guardCall(program: Program, input: AsyncIterable<Buffer>, around: Surroundings): Promise<Reply> {
  const given = parseJson(await textWithinLimit(input));
  if (!isRecord(given)) return deciding("deny", UNREADABLE);
  // Another editor may load the same hooks, with events of its own.
  if (given.hook_event_name !== "PreToolUse") return {};
  const payload = readPayload(given);
  if (payload?.tool_name === undefined) return deciding("deny", UNREADABLE);

  const journal = await Journal.open(journalPath(around.home, program.command, payload.session_id), []);
  const facts = await factsOf(program, payload.session_id, around);
  const context = { ...facts, history: journal.history(), isProjectTrusted: () => facts.isTrusted };
  const rules = { beforeCall: (starting: StartingCall) => refusalByRules(context, starting) };
  return gate(rules, { call: callIn(payload, facts.place) }, program);
}

/** Reads to the end either way, or the harness's write would fail. */
async function textWithinLimit(input: AsyncIterable<Buffer>): Promise<string | undefined> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of input) {
    bytes += chunk.length;
    if (bytes <= MAX_PAYLOAD_BYTES) chunks.push(chunk);
  }
  return bytes > MAX_PAYLOAD_BYTES ? undefined : Buffer.concat(chunks).toString();
}
