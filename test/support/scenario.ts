import { onTestFinished } from "vitest";
import { type JudgeHandler, type JudgeRequest, type JudgeServer, startJudgeServer } from "./judge-server.ts";
import { bash, call, type Reply, type ToolCall } from "./scripted-model.ts";

export const KEY = "judge-key-5f1c9a77";

export const SKILLS = {
  "pdf-forms": "Fill in and flatten PDF forms",
  "sql-migrations": "Write and review SQL schema migrations",
  "release-notes": "Draft release notes from a changelog",
};

/** `npm test` passes once total.js says "fixed". Until then it fails in one way, whatever else is edited. */
export const FILES = {
  "package.json": { scripts: { test: "sh check.sh" } },
  "check.sh":
    "grep -q fixed total.js || { echo 'Error: OUTPUT_MARK total is wrong'; exit 1; }\necho OUTPUT_MARK fine\n",
  "total.js": "// draft\n",
};

export const edit = (text: string): ToolCall => call("write", { path: "total.js", content: `// ${text}\n` });

/** One failure that comes back across edits: senpi's own guard speaks about identical calls in a row. */
export function loopOf<Step>(change: (text: string) => Step, shell: (command: string) => Step): Step[] {
  return [1, 2, 3].flatMap((attempt) => [change(`ARGUMENT_MARK ${attempt}`), shell("npm test")]);
}

export const LOOP: Reply[] = loopOf(edit, bash);

/** A loopback judge that goes when the current test ends. */
export async function judgeServer(handler?: JudgeHandler): Promise<JudgeServer> {
  const judge = await startJudgeServer(handler);
  onTestFinished(() => judge.close());
  return judge;
}

/** The waits are long, so that a busy machine misses none. */
export function configFor({ url }: JudgeServer, overrides: object = {}, selected = "jev_compatible"): object {
  return {
    mode: "advise",
    provider: { selected, [selected]: { endpoint: url, apiKey: KEY } },
    limits: { timeoutMs: 30_000, spanTimeoutMs: 30_000 },
    ...overrides,
  };
}

/** Picks the skill that the request names, and the first check offered for each requirement, in either dialect. */
export function agreeable({ body }: JudgeRequest): ReturnType<JudgeHandler> {
  const state = JSON.stringify(body.state);
  const skill = Object.keys(SKILLS).find((name) => state.includes(name));
  const answers = Object.entries(body.questions).flatMap(([id, { instructions, criteria }]) => {
    if (id === "skill") return skill ? [[id, skill]] : [];
    if (/^requirement_\d+$/.test(id)) return [[id, Object.keys(criteria)[0]]];
    if (id.startsWith("skill_")) return skill && (id === "skill_fits" || instructions.includes(skill)) ? [[id, 1]] : [];
    return /^requirement_\d+_(fits|_0)$/.test(id) ? [[id, 1]] : [];
  });
  return { answers: Object.fromEntries(answers) };
}
