// Jev's messages name its slash commands, which these harnesses answer with "Unknown command".
import { HELD_FILE } from "../../features/permissions/held.ts";

/** Only commands that show something: an agent can schedule a prompt for itself, and no payload tells who wrote one. */
export const SHOWING_COMMANDS = ["help", "status", "settings", "why", "sent", "proof", "report", "doctor"];
const PROMPT = new RegExp(`^\\s*/?jev (${SHOWING_COMMANDS.join("|")})\\s*$`);

/** The first that fits a line is said. */
const INSTEAD: readonly (readonly [RegExp, string])[] = [
  [
    / \/jev (?:permissions reload|ban undo) lifts it/,
    `To lift it, take it out of ~/${HELD_FILE} and start a new session.`,
  ],
  [/(?:^|[ (])\/jev permissions\b/, "Use `jev permissions` in a terminal, then start a new session."],
  [/(?:^|[ (])\/jev trust\b/, "Use `jev trust` in a terminal."],
  [/(?:^|[ (])\/jev(?![\w/-])/, `These work as a whole prompt, with no slash: jev ${SHOWING_COMMANDS.join("|")}.`],
];

/** The command that a prompt consists of, if any. */
export const commandIn = (prompt: string): string | undefined => PROMPT.exec(prompt)?.[1];

/** Adds what to do in place of any slash command that the lines name. */
export function withAlternatives(lines: readonly string[], harness: string): readonly string[] {
  const advice = new Set(lines.flatMap((line) => INSTEAD.find(([named]) => named.test(line))?.[1] ?? []));
  return advice.size === 0 ? lines : [...lines, `Jev has no slash commands in ${harness}. ${[...advice].join(" ")}`];
}
