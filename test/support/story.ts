import { onTestFinished, vi } from "vitest";
import { outcomeOf } from "../../src/adapters/pi/outcome.ts";
import { parseRequest } from "../../src/adapters/pi/request.ts";
import { PI_VOCABULARY } from "../../src/adapters/pi/vocabulary.ts";
import type { Advisor } from "../../src/advisors/advisor.ts";
import { footerLine, proofLines } from "../../src/advisors/completion/summary.ts";
import type { Controls } from "../../src/advisors/controls.ts";
import { ADVISORS } from "../../src/advisors/registry.ts";
import { configSchema } from "../../src/config/schema.ts";
import { advice } from "../../src/features/advice/feature.ts";
import { nextNote, play, playbackHarness } from "../../src/runtime/playback.ts";
import { startSession } from "../../src/runtime/start.ts";
import { type JudgeHandler, startJudgeServer } from "./judge-server.ts";

/** A call and its result as senpi reports it: a failed command shows only in the text. */
interface Act {
  tool: string;
  input: Record<string, unknown>;
  text: string;
  isError?: boolean;
  inner?: Act[];
}

/** A prompt, a turn of one call, or a turn of parallel calls. */
type Beat = string | Act | Act[];

export const act = (tool: string, input: Act["input"], text = "ok"): Act => ({ tool, input, text });
export const refused = (call: Act, text: string): Act => ({ ...call, text, isError: true });
export const sh = (command: string, output = "ok", exitCode = 0): Act =>
  act("bash", { command }, exitCode === 0 ? output : `${output}\n\nCommand exited with code ${exitCode}`);
export const read = (path: string, text = `the text of ${path}`): Act => act("read", { path }, text);
export const script = (...inner: Act[]): Act => ({
  ...act("eval", { code: JSON.stringify(inner.map(({ input }) => input)) }, inner.map(({ text }) => text).join("\n")),
  inner,
});

let revision = 0;
export const edit = (path: string): Act => act("edit", { path, edits: [{ oldText: "a", newText: `${revision++}` }] });
export const patch = (path: string): Act =>
  act("apply_patch", { input: `*** Begin Patch\n*** Update File: ${path}\n-a\n+${revision++}\n*** End Patch` });

export const times = <Item>(count: number, make: (index: number) => Item | Item[]): Item[] =>
  Array.from({ length: count }, (_, index) => make(index)).flat() as Item[];

export const EVERYDAY_TOOLS = { read: "Read a file", bash: "Run a shell command", edit: "Edit a file" };

interface StoryOptions {
  /** Name to description. */
  skills?: Record<string, string>;
  tools?: Record<string, string>;
  /** What the host would let `act` change. */
  controls?: Controls;
  config?: { decisions?: object; [key: string]: unknown };
  /** Only these advisors run, also those that are off by default, unless `config` turns them off. */
  only?: string[];
  /** The script of a loopback judge. Left out, the embedded judge answers. */
  judge?: JudgeHandler;
  /** By default every answer is in before the next request, as when the model is slower than the judge. */
  hurried?: boolean;
}

/** Fails the test on a question whose cost no report could charge to its advisor. */
function askOnlyAsDeclared(advisor: Advisor): void {
  const { consider } = advisor;
  if (vi.isMockFunction(consider)) return;
  const isDeclared = (id: string) => advisor.asks?.some((stem) => `${id}_`.startsWith(`${stem}_`));
  vi.spyOn(advisor, "consider").mockImplementation((situation) => {
    const result = consider(situation);
    const stray = Object.keys(result.kind === "inquiry" ? result.questions : {}).find((id) => !isDeclared(id));
    if (stray) throw new Error(`Add "${stray}" to the \`asks\` of ${advisor.id}.`);
    return result;
  });
}

/** A real session, with its advisors and judge client but no host: for tables of silent and firing cases. */
export async function story({ skills = {}, tools = EVERYDAY_TOOLS, only, ...options }: StoryOptions = {}) {
  const server = options.judge && (await startJudgeServer(options.judge));
  const provider = server ? { jev_compatible: { endpoint: server.url } } : { selected: "local" };
  const decisions = { ...Object.fromEntries(only?.map((id) => [id, true]) ?? []), ...options.config?.decisions };
  for (const advisor of ADVISORS) {
    if (only?.includes(advisor.id) === false) decisions[advisor.id] = false;
    askOnlyAsDeclared(advisor);
  }
  const config = configSchema.parse({ mode: "advise", provider, ...options.config, decisions });
  const catalogue = {
    ...options.controls,
    skills: Object.entries(skills).map(([name, description]) => ({
      name,
      description,
      path: `/skills/${name}/SKILL.md`,
      body: () => `The steps of ${name}. ${"More steps. ".repeat(100)}`,
    })),
    tools: Object.entries(tools).map(([name, description]) => ({ name, description })),
  };
  const warnings = [];
  const harness = playbackHarness({
    place: { cwd: "/project", home: "/home/user", vocabulary: PI_VOCABULARY },
    env: {},
    catalogue: () => catalogue,
    warn: (message) => warnings.push(message),
  });
  const loaded = { config, valid: true, warnings: [], presetProblems: [], files: [] };
  const session = await startSession({ ...harness, isReplay: !options.hurried }, loaded, [advice]);
  const { evidence, judge } = session;
  const { engine } = session.advisors;
  const errors = [];
  const cards = [];
  session.reportError = (error) => errors.push(error);
  session.on("verdict", (card) => cards.push(card));
  onTestFinished(async () => {
    await session.close();
    await server?.close();
    if (errors.length > 0) throw errors[0];
  });

  let calls = 0;
  const finished = ({ tool, input, text, isError = false, inner }: Act) => {
    const call = { id: `call_${++calls}`, tool, input };
    const outcome = outcomeOf(call, { toolCallId: call.id, toolName: tool, content: text, isError, details: {} });
    return { call, outcome, inner: inner?.map(finished).map((step) => evidence.finish(step.call, step.outcome)) };
  };

  /** Resolves to the note that the next request would carry. */
  async function step(beat: Beat, signal?: AbortSignal): Promise<string | undefined> {
    if (typeof beat !== "string") await play(session, { type: "turn", calls: [beat].flat().map(finished) });
    const request = typeof beat === "string" ? parseRequest(beat) : undefined;
    if (request) await play(session, { type: "prompt", request });
    return (await nextNote(session, signal))?.text;
  }

  return {
    session,
    config,
    judge,
    engine,
    evidence,
    warnings,
    requests: server?.requests ?? [],
    step,
    /** Resolves to the notes, keyed by the index of the beat that each follows. */
    async play(...beats: Beat[]): Promise<Record<number, string>> {
      const notes = {};
      for (const [index, beat] of beats.entries()) {
        const note = await step(beat);
        if (note !== undefined) notes[index] = note;
      }
      return notes;
    },
    /** The agent's closing reply. Gives the user's card, if any, with all its lines as one text. */
    async end(text = "Done.") {
      await play(session, { type: "reply", text, interrupted: false });
      const [card] = cards.splice(0);
      return card && { reasons: card.reasons, text: [card.title, ...card.lines].join("\n") };
    },
    footer: () => footerLine(engine.situation()),
    proof: () => proofLines(engine.situation()).join("\n"),
  };
}
