/** Builds session files as the hosts write them. */
const entry = (message) => ({ type: "message", message });

export const user = (text) => entry({ role: "user", content: [{ type: "text", text }] });
export const reply = (text = "Done.") => entry({ role: "assistant", content: [{ type: "text", text }] });
export const system = (fields) => entry({ role: "system", content: "", ...fields });

/** One turn. Each call is `[id, tool, arguments, output]`. */
export const turn = (...calls) => [
  entry({
    role: "assistant",
    content: calls.map(([id, name, input]) => ({ type: "toolCall", id, name, arguments: input })),
    stopReason: "toolUse",
  }),
  ...calls.map(([toolCallId, toolName, , text = "ok"]) =>
    entry({ role: "toolResult", toolCallId, toolName, content: [{ type: "text", text }], isError: false }),
  ),
];
export const bash = (id, command, output = "ok") => turn([id, "bash", { command }, output]);
export const write = (id) => turn([id, "write", { path: "total.js", content: id }]);

export const FAILED = "Error: the total is wrong\n\nCommand exited with code 1";

/** The third failure draws a note, and the end draws a card. */
export const LOOPING = [
  user("Mend the total"),
  ...[1, 2, 3].flatMap((attempt) => [...write(`edit${attempt}`), ...bash(`test${attempt}`, "npm test", FAILED)]),
  reply(),
];

/** The lines of a session. An entry follows the one before it, unless it names its own `parentId`. */
export function sessionLines(entries, { version = 3, cwd = "/elsewhere/project" } = {}): string[] {
  const dated = entries.flat().map((one, index) => ({
    ...(version > 1 && { id: `e${index}`, parentId: index > 0 ? `e${index - 1}` : null }),
    timestamp: new Date(Date.UTC(2026, 0, 2, 3, 4, index)).toISOString(),
    ...one,
  }));
  const header = { type: "session", ...(version > 1 && { version }), id: "s", cwd };
  return [header, ...dated].map((line) => JSON.stringify(line));
}

export const sessionText = (entries, options?) => `${sessionLines(entries, options).join("\n")}\n`;
