import { logError } from "../../../lib/debug/log.ts";
import type { LiveResult } from "../calls.ts";
import { type Fields, fieldsOf, idOf, listOf, resultOf, stringOf } from "../messages.ts";
import { REFUSAL_PREFIX } from "../outcome.ts";
import { COMMANDS, Plugin } from "../plugin.ts";
import { offeredTools } from "../tools.ts";
import { Known, programOf, type ServerInput, SIDE_AGENT } from "./program.ts";
import { REQUEST } from "./request.ts";

interface CallInput {
  readonly tool: string;
  readonly sessionID: string;
  readonly callID: string;
  readonly args?: unknown;
}
type InSession = { readonly sessionID: string };
type Section = Record<string, unknown> | undefined;

/** A built-in tool gives `output`, and an MCP tool `content`. */
function liveResult(fields: Record<string, unknown>): LiveResult {
  return {
    fields,
    read() {
      if (Array.isArray(fields.content)) return { ...resultOf(fields), isError: fields.isError === true };
      return {
        ...resultOf({ content: fields.output, metadata: fields.metadata }),
        isAllText: listOf(fields.attachments).length === 0,
      };
    },
    withhold(text) {
      const rest = {
        metadata: { exit: fieldsOf(fields.metadata).exit },
        attachments: undefined,
        structuredContent: undefined,
      };
      Object.assign(
        fields,
        rest,
        Array.isArray(fields.content) ? { content: [{ type: "text", text }] } : { output: text },
      );
    },
  };
}

/** OpenCode 1's entry: it gives the hooks for one folder. */
export async function server(input: ServerInput): Promise<object> {
  const known = new Known();
  const program = programOf(input, known);
  const plugin = new Plugin(program, REQUEST);
  const tools = await offeredTools(program);
  const commands = new Set<string>();
  /** The sessions whose next request is for a summary. */
  const compacting = new Set<string>();

  return {
    async config(config: { command?: Section; agent?: Section; mcp?: Section }) {
      known.mcpServers = Object.keys(config.mcp ?? {});
      config.command ??= {};
      for (const { name, about } of COMMANDS) {
        // The user's own command of that name stays.
        if (config.command[name] !== undefined) continue;
        config.command[name] = { template: `/${name} $ARGUMENTS`, description: about };
        commands.add(name);
      }
      config.agent ??= {};
      const prompt = "Answer as the instructions below ask.";
      config.agent[SIDE_AGENT] ??= { mode: "primary", hidden: true, prompt, permission: { "*": "deny" } };
    },

    tool: Object.fromEntries(
      tools.map(({ name, description }) => {
        const execute = (args: unknown, call: InSession & { abort: AbortSignal }): Promise<string> =>
          plugin.runTool(call.sessionID, name, args, call.abort);
        return [name, { description, args: {}, execute }];
      }),
    ),

    // `args` cannot say that a field is optional, so the schema is given here.
    async "tool.definition"(
      { toolID: name }: { toolID: string },
      definition: { description: string; jsonSchema?: object },
    ) {
      const ours = tools.find((tool) => tool.name === name);
      if (ours) definition.jsonSchema = ours.parameters;
      if (name !== "invalid") known.tools.set(name, { name, description: definition.description });
    },

    async "chat.message"({ sessionID }: InSession, { parts }: { parts: Fields[] }) {
      // What we show the user comes through here too, while its session waits for it.
      if (!known.sideSessions.has(sessionID) && !parts.every(({ ignored }) => ignored))
        await plugin.prompting(sessionID);
    },

    async "experimental.session.compacting"({ sessionID }: InSession) {
      compacting.add(sessionID);
    },

    async "experimental.chat.messages.transform"(_input: unknown, { messages }: { messages: Fields[] }) {
      const infos = messages.map(({ info }) => fieldsOf(info));
      const sessionId = stringOf(infos[0]?.sessionID);
      if (sessionId === "" || known.sideSessions.has(sessionId)) return;
      if (compacting.delete(sessionId)) return plugin.summaryRequest(sessionId, messages);
      const { providerID, modelID } = fieldsOf(infos.findLast(({ role }) => role === "user")?.model);
      return plugin.request(sessionId, messages, { model: `${providerID}/${modelID}`, saved: messages });
    },

    async "tool.execute.before"({ tool, sessionID, callID }: CallInput, { args }: { args: unknown }) {
      if (known.sideSessions.has(sessionID)) throw new Error(`${REFUSAL_PREFIX}No tool runs here. Answer in words.`);
      await plugin.beforeCall(sessionID, { id: callID, tool, input: fieldsOf(args) });
    },

    async "tool.execute.after"({ tool, sessionID, callID, args }: CallInput, result?: Record<string, unknown>) {
      if (result) await plugin.afterCall(sessionID, { id: callID, tool, input: fieldsOf(args) }, liveResult(result));
    },

    async "command.execute.before"(typed: InSession & { command: string; arguments: string }) {
      if (!commands.has(typed.command)) return;
      await plugin.command(typed.sessionID, typed.command, typed.arguments);
      // Nothing else keeps the command from going to the model.
      throw new Error(`Jev has answered /${typed.command}.`);
    },

    async event({ event: { type, properties } }: { event: { type: string; properties?: unknown } }) {
      const { sessionID, status, info } = fieldsOf(properties);
      const sessionId = stringOf(sessionID);
      if (type === "session.deleted") return plugin.closeSession(idOf(info));
      if (type !== "session.status") return;
      const waiting = known.busy.get(sessionId) ?? [];
      if (fieldsOf(status).type !== "idle") return void known.busy.set(sessionId, waiting);
      known.busy.delete(sessionId);
      compacting.delete(sessionId);
      await plugin.wentIdle(sessionId);
      for (const notice of waiting) await program.show(notice).catch((error: unknown) => logError("a notice", error));
    },

    dispose: () => plugin.close(),
  };
}
