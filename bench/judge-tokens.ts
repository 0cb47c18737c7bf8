import { PI_VOCABULARY } from "../src/adapters/pi/vocabulary.ts";
import { configSchema } from "../src/config/schema.ts";
import { advice } from "../src/features/advice/feature.ts";
import type { Option } from "../src/judge/judge.ts";
import { estimateTokens } from "../src/lib/text/tokens.ts";
import { withCommas } from "../src/lib/text/words.ts";
import { nextNote, play, playbackHarness } from "../src/runtime/playback.ts";
import { startSession } from "../src/runtime/start.ts";
import { type JudgeRequest, startJudgeServer } from "../test/support/judge-server.ts";
import { asLoaded } from "./judging.ts";
import type { Row } from "./table.ts";
import { eventsOf, type Trajectory } from "./trajectories.ts";

type Body = JudgeRequest["body"];

/** With OmO's tools, the question about them takes about 4,000 tokens. So does this list. */
const TOOL_COUNT = 40;
const DESCRIPTION_CHARS = 380;
const NAMED_TOOLS = ["read", "grep", "edit", "write", "bash", "tool_search"];
const TOOLS: readonly Option[] = Array.from({ length: TOOL_COUNT }, (_, index) => ({
  name: NAMED_TOOLS[index] ?? `special_tool_${index}`,
  description: `Does job ${index}. `.padEnd(
    DESCRIPTION_CHARS,
    "Give it a path and a limit, and read what it returns. ",
  ),
}));

/** A turn a word. */
const RUNS = {
  "a short fix": "grep read read edit test",
  "a feature": "grep read read read grep read write edit edit edit test read read edit edit write test",
  "another tool at every turn": "grep read edit bash ".repeat(4).trim(),
};
const MOST_SHARE = 0.5;

function runOf(turns: string): Trajectory {
  const steps = turns.split(" ").map((word, index) => {
    const path = `src/part-${index}.ts`;
    return word === "test"
      ? { tool: "bash", input: { command: "npm test" }, output: `Tests  ${index} passed (${index})`, isError: false }
      : { tool: word, input: word === "bash" ? { command: `wc ${path}` } : { path }, output: path, isError: false };
  });
  return { id: turns, request: "Add paging to the orders list, and keep the old URLs working", outcome: null, steps };
}

/** What a judge that sees clear progress is sent along the run. */
async function bodiesSent(run: Trajectory): Promise<Body[]> {
  const server = await startJudgeServer(() => ({ answers: { progress: 2 } }));
  const config = configSchema.parse({ mode: "advise", provider: { jev_compatible: { endpoint: server.url } } });
  const harness = playbackHarness({
    place: { cwd: "/project", home: "/home/user", vocabulary: PI_VOCABULARY },
    env: {},
    catalogue: () => ({ skills: [], tools: TOOLS }),
    warn: console.error,
  });
  const session = await startSession(harness, asLoaded(config), [advice]);
  for (const event of eventsOf(run)) {
    await play(session, event);
    await nextNote(session);
  }
  await session.close();
  await server.close();
  return server.requests.map(({ body }) => body);
}

/** The same calls, had each repeated the prompt's questions about tools. */
function inFull(bodies: readonly Body[]): Body[] {
  const [first] = bodies;
  return bodies.map(({ model, state, questions }) => ({
    model,
    state: Object.assign({}, first?.state, state),
    questions: { ...questions, ...first?.questions },
  }));
}

const tokensIn = (bodies: readonly Body[]): number =>
  Math.round(bodies.reduce((sum, body) => sum + estimateTokens(JSON.stringify(body)), 0));

export async function measureJudgeTokens(): Promise<Row[]> {
  const rows: Row[] = [];
  for (const [name, turns] of Object.entries(RUNS)) {
    const run = runOf(turns);
    const bodies = await bodiesSent(run);
    const [sent, full] = [tokensIn(bodies), tokensIn(inFull(bodies))];
    rows.push({
      measure: `tokens sent: ${name}, ${run.steps.length} turns`,
      value: `${withCommas(sent)} (${(sent / full).toFixed(2)} ×)`,
      baseline: withCommas(full),
      target: `at most ${MOST_SHARE} ×`,
      met: sent <= full * MOST_SHARE,
    });
  }
  return rows;
}
