// Messages as each version of OpenCode saves them, and as it hands them to a request's hook.
export interface Call {
  tool: string;
  input?: object;
  text?: string;
  error?: string;
  metadata?: object;
}

const time = () => ({ created: Date.now(), completed: Date.now() });
const tokens = { input: 100, output: 10, cache: { read: 50, write: 0 } };
const sessionID = "ses_1";
const MODEL = "claude-opus-5-5";

export const VERSION_1 = {
  user: (id, text) => ({ info: { id, sessionID, role: "user", time: time() }, parts: [{ type: "text", text }] }),
  reply: (id, text, calls: Call[] = []) => ({
    info: { id, sessionID, role: "assistant", modelID: MODEL, time: time(), tokens },
    parts: [
      { type: "reasoning", text: `THOUGHT_${id}` },
      { type: "text", text },
      ...calls.map(({ tool, input = {}, text: output, error, metadata }, index) => ({
        type: "tool",
        tool,
        callID: `call_${index}`,
        state: { status: error ? "error" : "completed", input, output, error, metadata },
      })),
    ],
  }),
  request: (saved) => [...saved],
};

export const VERSION_2 = {
  user: (id, text) => ({ id, type: "user", time: time(), text }),
  reply: (id, text, calls: Call[] = []) => ({
    id,
    type: "assistant",
    model: { id: MODEL },
    time: time(),
    tokens,
    content: [
      { type: "reasoning", text: `THOUGHT_${id}` },
      { type: "text", text },
      ...calls.map(({ tool, input = {}, text, error, metadata }, index) => ({
        type: "tool",
        id: `call_${index}`,
        name: tool,
        state: error
          ? { status: "error", input, error: { message: error } }
          : { status: "completed", input, content: [{ type: "text", text }], metadata },
      })),
    ],
  }),
  request: (saved) =>
    saved.flatMap(({ id, type, text, content = [{ type: "text", text }] }) => [
      {
        id,
        role: type,
        content: content.map((part) =>
          part.state ? { type: "tool-call", id: part.id, input: part.state.input } : part,
        ),
      },
      ...content
        .filter(({ state }) => state)
        .map(({ id, state }) => ({
          role: "tool",
          content: [{ type: "tool-result", id, result: { type: "text", value: state.error ?? state.content } }],
        })),
    ]),
};
