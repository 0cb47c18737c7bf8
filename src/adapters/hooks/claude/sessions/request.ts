import { buildRequest, type Request } from "../../../../evidence/request.ts";

const NOT_FROM_THE_USER =
  /^(?:<(?:task-notification|local-command-\w+|bash-(?:input|stdout|stderr)|user-memory-input|teammate-message)\b|Stop hook feedback:|Unknown (?:slash command|skill): |\[jev\] )/;
/** What an editor or Claude Code itself puts before the user's words. */
const ADDED = /^(?:\s*<(system-reminder|ide_\w+)>.*?<\/\1>)+/s;
const COMMAND_NAME = /<command-name>\/?([^<]*)</;
const COMMAND_ARGUMENTS = /<command-args>(.*)<\/command-args>/s;

/** Undefined for a saved message that is no request to the agent. */
export function parseRequest(saved: string): Request | undefined {
  const text = saved.replace(ADDED, "").trim();
  // A command that Claude Code runs itself, such as `/compact`, opens with its name, and a skill with this.
  if (text.startsWith("<command-message>")) {
    return buildRequest(COMMAND_ARGUMENTS.exec(text)?.[1] ?? "", COMMAND_NAME.exec(text)?.slice(1));
  }
  if (text === "" || text.startsWith("<command-name>") || NOT_FROM_THE_USER.test(text)) return undefined;
  return buildRequest(text);
}
