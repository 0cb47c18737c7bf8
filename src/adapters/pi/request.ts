import { buildRequest, type Request } from "../../evidence/request.ts";
import { unwrap } from "./attachments.ts";

const SKILL_COMMAND = /(?<=(?:^|\s)[/$]skill:)\S+/g;
const INJECTED =
  /^\s*(?:\[SYSTEM (?:DIRECTIVE|REMINDER)|<system-(?:notice|directive)|<task-notification|Continue the active omo ulw-loop run\.\n|task completion\s+name:)|<!-- OMO_INTERNAL/;

/** Undefined for a message that a host or an extension wrote in the user's name. */
export function parseRequest(sent: string): Request | undefined {
  const { words: text, skills } = unwrap(sent);
  const invokedSkills = [...skills, ...(text.match(SKILL_COMMAND) ?? [])];
  if (INJECTED.test(text) || (text === "" && invokedSkills.length === 0)) return undefined;
  return buildRequest(text, invokedSkills);
}
