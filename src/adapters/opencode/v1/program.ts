import type { Option } from "../../../judge/judge.ts";
import { errorMessage } from "../../../lib/text/error.ts";
import { type Fields, fieldsOf, idOf, listOf, stringOf, textIn } from "../messages.ts";
import { agentModel, type Notice, type Program, skillsIn } from "../program.ts";

type Endpoint = (options: {
  url: string;
  body?: object;
  signal?: AbortSignal;
}) => Promise<{ data?: unknown; error?: unknown }>;

/** What version 1 gives `server`. Its client has no method for skills, so each call goes through the one below it. */
export interface ServerInput {
  readonly directory: string;
  readonly client: { readonly _client: Readonly<Record<"get" | "post" | "delete", Endpoint>> };
}

/** What the hooks learn, and the program needs. */
export class Known {
  readonly tools = new Map<string, Option>();
  mcpServers: string[] = [];
  /** The sessions that are at work, each with the notices to put in its conversation afterwards. */
  readonly busy = new Map<string, Notice[]>();
  /** The sessions in which we put a question to a model. They are none of the user's. */
  readonly sideSessions = new Set<string>();
}

/** The hidden agent that answers our questions. It has no tools. */
export const SIDE_AGENT = "jev";
/** Long enough to read a few lines. */
const TOAST_MS = 8000;

export function programOf({ directory, client }: ServerInput, known: Known): Program {
  async function call(
    method: "get" | "post" | "delete",
    url: string,
    body?: object,
    signal?: AbortSignal,
  ): Promise<unknown> {
    const headers = { "Content-Type": "application/json" };
    const { data, error } = await client._client[method]({ url, signal, ...(body && { body, headers }) });
    if (error === undefined) return data;
    throw new Error(stringOf(fieldsOf(fieldsOf(error).data).message) || errorMessage(error));
  }
  const sessionOf = async (id: string): Promise<Fields> => fieldsOf(await call("get", `/session/${id}`));

  /** Without these, a message of ours would switch the session to the default agent and model. */
  async function setupOf(id: string): Promise<Fields> {
    const infos = listOf(await call("get", `/session/${id}/message`)).map(({ info }) => fieldsOf(info));
    const { agent, model } = infos.findLast(({ role }) => role === "user") ?? {};
    return { agent, model, variant: fieldsOf(model).variant };
  }

  async function show(notice: Notice): Promise<unknown> {
    const { sessionId, level, text, stays } = notice;
    // `opencode run` has no screen but its output.
    if (process.argv.slice(2).find((word) => !word.startsWith("-")) === "run") return process.stderr.write(`${text}\n`);
    if (stays) known.busy.get(sessionId)?.push(notice);
    // A new message would give a busy agent another turn, and would make a revert final.
    if (!stays || known.busy.has(sessionId) || (await sessionOf(sessionId)).revert)
      return call("post", "/tui/show-toast", { message: text, variant: level, duration: TOAST_MS });
    const parts = [{ type: "text", text, ignored: true }];
    return call("post", `/session/${sessionId}/message`, { ...(await setupOf(sessionId)), noReply: true, parts });
  }

  return {
    name: "OpenCode 1",
    directory,
    show,
    hidesForks: true,
    originOf: async (id) => ({ parentId: stringOf((await sessionOf(id)).parentID) || undefined }),
    async messages(id) {
      const [{ revert }, all] = await Promise.all([sessionOf(id), call("get", `/session/${id}/message`).then(listOf)]);
      const reverted = all.findIndex((message) => idOf(message) === fieldsOf(revert).messageID);
      return reverted < 0 ? all : all.slice(0, reverted);
    },
    skills: async () => skillsIn(listOf(await call("get", "/skill"))),
    tools: () => [...known.tools.values()],
    mcpServers: async () => known.mcpServers,
    async models() {
      const providers = listOf(fieldsOf(await call("get", "/config/providers")).providers);
      return providers.flatMap(({ models }) => listOf(Object.values(fieldsOf(models))).map(agentModel));
    },
    async askModel(parentID, model, { instructions, text, signal }) {
      const id = idOf(await call("post", "/session", { parentID, title: "Jev" }));
      known.sideSessions.add(id);
      try {
        const body = {
          agent: SIDE_AGENT,
          model: model && { providerID: model.providerID, modelID: model.id },
          system: instructions,
          parts: [{ type: "text", text }],
        };
        const { info, parts } = fieldsOf(await call("post", `/session/${id}/message`, body, signal));
        const { error } = fieldsOf(info);
        if (error) throw new Error(stringOf(fieldsOf(fieldsOf(error).data).message) || "the model gave an error");
        return textIn(listOf(parts));
      } finally {
        if (signal.aborted) await call("post", `/session/${id}/abort`);
        await call("delete", `/session/${id}`);
      }
    },
    async send(id, text) {
      const parts = [{ type: "text", text, synthetic: true }];
      return call("post", `/session/${id}/prompt_async`, { ...(await setupOf(id)), parts });
    },
  };
}
