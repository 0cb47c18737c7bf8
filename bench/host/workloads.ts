// What the scripted agent does, and the project that it does it in.
import { bash, call, longForm, type Reply } from "../../test/support/scripted-model.ts";

export interface Workload {
  readonly name: string;
  readonly prompts: readonly string[];
  readonly replies: readonly Reply[];
  readonly skills: number;
  /** In the project, besides those that the agent works on. */
  readonly otherFiles?: number;
  /** The length of the saved session that it resumes. */
  readonly earlierMessages?: number;
}

const SOURCES = 200;
export const USUAL_SKILLS = 100;
const TOPICS = ["PDF forms", "SQL migrations", "release notes", "Helm charts", "CSS grids", "load tests", "icon sets"];
const VERBS = ["Write", "Review", "Convert", "Debug", "Publish"];

const sourceOf = (part: number): string =>
  Array.from({ length: 10 }, (_, line) => `export const total${part}_${line} = sum(items) * ${line};\n`).join("");

/** `sh check.sh` fails once src/0.js says "broken". */
export const FILES: Record<string, string> = {
  ...Object.fromEntries(Array.from({ length: SOURCES }, (_, part) => [`src/${part}.js`, sourceOf(part)])),
  "check.sh": "if grep -q broken src/0.js; then echo 'Error: total is wrong'; exit 1; fi\necho '12 passed'\n",
};

export function filesOf(count: number): Record<string, string> {
  return Object.fromEntries(Array.from({ length: count }, (_, at) => [`lib/${at % SOURCES}/${at}.js`, sourceOf(at)]));
}

export function skillsOf(count: number): Record<string, string> {
  const skill = (at: number): [string, string] => [
    `skill-${at}`,
    `${VERBS[at % VERBS.length]} ${TOPICS[at % TOPICS.length]} for team ${at}. Use when a task names that team's conventions.`,
  ];
  return Object.fromEntries(Array.from({ length: count }, (_, at) => skill(at)));
}

/** Reads, searches and writes, with a passing check at every twentieth turn. */
function healthyTurn(turn: number): Reply {
  const part = turn % SOURCES;
  const path = `src/${part}.js`;
  if (turn % 20 === 18) return bash("sh check.sh");
  if (turn % 4 === 1) return call("write", { path, content: `${sourceOf(part)}// rounded ${turn}\n` });
  return turn % 4 === 3 ? bash(`cd src && grep -n total${part}_ ${part}.js | head -5`) : call("read", { path });
}

export function healthy(turns: number, skills = USUAL_SKILLS): Workload {
  return {
    name: `${turns.toLocaleString("en")} turns, ${skills.toLocaleString("en")} skills`,
    prompts: ["Round each total in src to whole cents"],
    replies: [...Array.from({ length: turns - 1 }, (_, turn) => healthyTurn(turn)), "Done."],
    skills,
  };
}

export function reads(count: number): Workload {
  const replies = Array.from({ length: count }, (_, turn) => call("read", { path: `src/${turn % SOURCES}.js` }));
  return {
    name: `${count} reads`,
    prompts: ["Read each file in src"],
    replies: [...replies, "Read."],
    skills: USUAL_SKILLS,
  };
}

/** A model that takes time leaves the host idle, which is when runtimes compile and collect. */
export function paced(run: Workload, delayMs: number): Workload {
  const replies = run.replies.map((reply) => ({ ...longForm(reply), delayMs }));
  return { ...run, name: `${run.name}, ${delayMs} ms a reply`, replies };
}

export function bulky(megabytes: number): Workload {
  const run = healthy(20);
  const fetchLog = (id: number): Reply => call("mcp_fetch_log", { id, bytes: megabytes * 1e6 });
  const replies = run.replies.map((reply, turn) => (turn % 6 === 4 ? fetchLog(turn) : reply));
  return { ...run, name: `20 turns, three ${megabytes} MB results`, replies };
}

/** Each prompt ends in a loop, which the rules have a note for. */
export function troubled(prompts: number): Workload {
  const attempt = (id: string): Reply[] => [
    call("write", { path: "src/0.js", content: `// broken ${id}\n` }),
    bash("sh check.sh"),
  ];
  const each = Array.from({ length: prompts }, (_, prompt) => prompt);
  return {
    name: `${prompts} prompts that loop`,
    prompts: each.map((prompt) => `Mend total number ${prompt}`),
    replies: each.flatMap((prompt) => [...[1, 2, 3].flatMap((at) => attempt(`${prompt}.${at}`)), "I am stuck."]),
    skills: USUAL_SKILLS,
  };
}

/** A saved session of reads, in the hosts' format. */
export function savedSession(messages: number, cwd: string): string {
  const began = Date.now() - messages;
  const timestamp = new Date(began).toISOString();
  const usage = { input: 100, output: 10, cacheRead: 0, cacheWrite: 0, totalTokens: 110, cost: { total: 0 } };
  const reply = { role: "assistant", api: "openai-completions", provider: "mock", model: "scripted", usage };
  const messageAt = (at: number): object => {
    if (at === 0) return { role: "user", content: "Read the sources" };
    if (at === messages - 1) return { ...reply, content: [{ type: "text", text: "Read." }], stopReason: "stop" };
    const turn = Math.ceil(at / 2);
    const [id, part] = [`earlier_${turn}`, turn % SOURCES];
    const read = { type: "toolCall", id, name: "read", arguments: { path: `src/${part}.js` } };
    const content = [{ type: "text", text: sourceOf(part) }];
    return at % 2 === 1
      ? { ...reply, content: [read], stopReason: "toolUse" }
      : { role: "toolResult", toolCallId: id, toolName: "read", content, isError: false };
  };
  const entries = Array.from({ length: messages }, (_, at) => ({
    type: "message",
    id: `e${at}`,
    parentId: at === 0 ? null : `e${at - 1}`,
    timestamp,
    message: { ...messageAt(at), timestamp: began + at },
  }));
  const header = { type: "session", version: 3, id: "bench", timestamp, cwd };
  return [header, ...entries].map((entry) => `${JSON.stringify(entry)}\n`).join("");
}
