import type { Option } from "../../../judge/judge.ts";
import { logError } from "../../../lib/debug/log.ts";
import type { LiveResult } from "../calls.ts";
import { fieldsOf, listOf, resultOf, stringOf } from "../messages.ts";
import { COMMANDS, Plugin } from "../plugin.ts";
import { agentModel, type Program, skillsIn } from "../program.ts";
import { offeredTools } from "../tools.ts";
import type { Context, RequestEvent } from "./api.ts";
import { NOTICES } from "./notices.ts";
import { REQUEST } from "./request.ts";

/** The permission under which a preset's question is put to the user. */
const QUESTION_ACTION = "jev";
const RUN_ENDINGS = /^session\.execution\.(?:succeeded|failed|interrupted)$/;

async function programOf(context: Context, tools: () => readonly Option[]): Promise<Program> {
  const { session } = context;
  // Without it the user is told nothing, but the guards must still be put in place.
  const notices = await context.rpc.register(NOTICES, {}).catch((error: unknown) => logError("the notices", error));
  return {
    name: "OpenCode 2",
    directory: context.location.directory,
    tools,
    async originOf(sessionID) {
      const { parentID, fork } = await session.get({ sessionID });
      return { parentId: parentID, forkedFrom: fork?.sessionID };
    },
    messages: (sessionID) => session.context({ sessionID }),
    skills: async () => skillsIn(listOf((await context.skill.list()).data)),
    mcpServers: async () => listOf((await context.mcp.list()).data).map(({ name }) => stringOf(name)),
    models: async () => listOf((await context.model.list()).data).map(agentModel),
    show: async (notice) => notices?.events.emit("notice", notice),
    askModel: async (_sessionId, model, { instructions, text, signal }) =>
      (await context.experimental.generate.text({ prompt: `${instructions}\n\n${text}`, model }, { signal })).text,
    send: (sessionID, text) => session.synthetic({ sessionID, text, description: "Jev" }),
    askUser: (sessionID, question) =>
      context.permission.assert({ sessionID, action: QUESTION_ACTION, resources: [question] }),
  };
}

/** `content` is for the model, and `output` for a script. */
function liveResult(fields: Record<string, unknown>): LiveResult {
  return {
    fields,
    read: () => resultOf({ content: fields.content ?? JSON.stringify(fields.output), metadata: fields.metadata }),
    withhold(text) {
      const { exit } = fieldsOf(fields.metadata);
      Object.assign(fields, {
        content: [{ type: "text", text }],
        output: text,
        metadata: exit === undefined ? {} : { exit },
      });
    },
  };
}

async function followRuns({ event }: Context, plugin: Plugin, signal: AbortSignal): Promise<void> {
  for await (const { type, data } of event.subscribe({ signal })) {
    const sessionId = stringOf(fieldsOf(data).sessionID);
    if (RUN_ENDINGS.test(type)) void plugin.wentIdle(sessionId);
    if (type === "session.deleted") void plugin.closeSession(sessionId);
  }
}

/** OpenCode 2's entry: it adds the hooks for one folder, and gives the function that ends them. */
export async function setup(context: Context): Promise<(() => Promise<void>) | undefined> {
  // Version 1 calls this too, with no sessions.
  if (context.session === undefined) return undefined;
  const { session, tool } = context;
  let listed: readonly Option[] = [];
  const program = await programOf(context, () => listed);
  const plugin = new Plugin(program, REQUEST);
  const tools = await offeredTools(program);

  await tool.hook("execute.before", ({ sessionID, id, tool, input }) =>
    plugin.beforeCall(sessionID, { id, tool, input: fieldsOf(input) }),
  );
  await tool.hook("execute.after", async (event) => {
    const { sessionID, id, tool, input, result } = event;
    if (result === undefined) return;
    event.result = { ...result };
    await plugin.afterCall(sessionID, { id, tool, input: fieldsOf(input) }, liveResult(event.result));
  });
  await context.permission.hook("evaluate", (request) => {
    if (request.action === QUESTION_ACTION && request.effect === "allow") request.effect = "ask";
  });

  /** A subagent has fewer tools of ours. */
  async function fitTools(request: RequestEvent): Promise<void> {
    const own = await plugin.toolsOf(request.sessionID);
    for (const { name } of tools) if (!own.has(name)) delete request.tools[name];
  }
  await session.hook("prompt", ({ sessionID }) => plugin.prompting(sessionID));
  await session.hook("context", async (request) => {
    const { sessionID, messages, model } = request;
    await fitTools(request);
    listed = Object.entries(request.tools).map(([name, { description }]) => ({ name, description }));
    await plugin.request(sessionID, messages, { model: `${model.providerID}/${model.id}` });
  });
  for (const name of ["compaction", "generate"] as const) {
    await session.hook(name, async (request) => {
      await fitTools(request);
      await plugin.summaryRequest(request.sessionID, request.messages);
    });
  }
  await session.hook("experimental.idle", ({ sessionID }) => plugin.runEnded(sessionID));

  await tool.transform((editor) => {
    for (const { name, description, parameters } of tools) {
      editor.add({
        name,
        description,
        input: parameters,
        options: { codemode: false },
        execute: async (input, { sessionID, signal }) => ({
          content: await plugin.runTool(sessionID, name, input, signal),
        }),
      });
    }
  });
  await context.command.transform((editor) => {
    for (const { name, about } of COMMANDS)
      editor.add({
        name,
        description: about,
        execute: ({ sessionID, prompt }) => plugin.command(sessionID, name, prompt.text),
      });
  });

  const ended = new AbortController();
  followRuns(context, plugin, ended.signal).catch((error: unknown) => logError("OpenCode's events", error));
  return () => {
    ended.abort();
    return plugin.close();
  };
}
