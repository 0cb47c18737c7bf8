// For drivers whose harness talks to a `Script`.
import { type ModelRequest, textOf, withoutCacheMarkers } from "../support/requests.ts";
import type { Reply, Script } from "../support/scripted-model.ts";
import type { Agent, Step } from "./driver.ts";

interface Parts {
  project: string;
  model: Script;
  tools: { shell(command: string): Reply; read(path: string): Reply; write(path: string, content: string): Reply };
  /** Runs the harness to its end, and gives what the user was shown. */
  run(prompt: string, options: { resume: boolean }): Promise<string>;
}

function textsOf(request: ModelRequest): string[] {
  const { tools, messages } = withoutCacheMarkers(request);
  const texts = messages.map((message) => {
    const { content: _content, ...rest } = message;
    return `${JSON.stringify(rest)}\n${textOf(message)}`;
  });
  return [JSON.stringify(tools), ...texts];
}

export function scriptedAgent({ project, model, tools, run }: Parts): Agent {
  const cards: string[] = [];
  const replyOf = (step: Step): Reply => {
    if (step.kind === "reply") return step.text;
    if (step.kind === "shell") return tools.shell(step.command);
    return step.kind === "read" ? tools.read(step.path) : tools.write(step.path, step.content);
  };
  const play = (resume: boolean) => async (prompt: string, steps: readonly Step[]) => {
    model.script(...steps.map(replyOf));
    cards.push(...((await run(prompt, { resume })).match(/^Jev\b.*/gm) ?? []));
  };
  const requests = () => model.requests.map(textsOf);
  return { project, run: play(false), resume: play(true), requests, cards: () => cards };
}
