import * as z from "zod";
import manifest from "../../../../package.json" with { type: "json" };
import { startProgram } from "../../../lib/child-process.ts";
import { readLines } from "../../../lib/files/lines.ts";
import { parseJson } from "../../../lib/files/parse.ts";
import type { Surroundings } from "../../../lib/surroundings.ts";

/** It answers within a second or two. */
const TIMEOUT_MS = 30_000;
const MAX_LINE_BYTES = 8 * 1024 * 1024;

const hookSchema = z.object({
  key: z.string(),
  pluginId: z.string().nullish(),
  enabled: z.boolean(),
  currentHash: z.string(),
  trustStatus: z.string(),
});
const answerSchema = z.object({
  id: z.literal("hooks"),
  result: z.object({ data: z.array(z.object({ hooks: z.array(hookSchema) })) }).optional(),
});

/** Asks Codex itself, since only it knows the hash that a review is tied to. Rejects with a message for the user. */
export async function listHooks({ cwd, home, env }: Surroundings): Promise<z.output<typeof hookSchema>[]> {
  const { child, exited } = await startProgram(["codex", "app-server"], {
    cwd: home,
    env,
    stdio: ["pipe", "pipe", "ignore"],
    timeout: TIMEOUT_MS,
  });
  const messages = [
    { id: "start", method: "initialize", params: { clientInfo: { name: manifest.name, version: manifest.version } } },
    { method: "initialized" },
    { id: "hooks", method: "hooks/list", params: { cwds: [cwd] } },
  ];
  child.stdin?.on("error", () => {}).write(messages.map((message) => `${JSON.stringify(message)}\n`).join(""));
  try {
    for await (const { text } of child.stdout ? readLines(child.stdout, MAX_LINE_BYTES) : []) {
      const answer = answerSchema.safeParse(parseJson(text)).data;
      if (answer?.result) return answer.result.data.flatMap(({ hooks }) => hooks);
      if (answer) break;
    }
  } finally {
    child.stdin?.end();
    await exited;
  }
  throw new Error("`codex app-server` did not list its hooks. Check that an up-to-date `codex` is on PATH");
}
