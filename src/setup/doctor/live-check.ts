import { VENDORS } from "../../config/providers.ts";
import type { Config } from "../../config/schema.ts";
import type { Exchange } from "../../judge/exchange.ts";
import type { Answer, Questions } from "../../judge/judge.ts";
import { costOf } from "../../judge/prices.ts";
import { connectJudge } from "../../judge/remote.ts";
import { type RemoteTarget, resolveTarget } from "../../judge/target.ts";
import type { Env } from "../../lib/surroundings.ts";
import { plural } from "../../lib/text/words.ts";
import { type Check, type CheckResult, fault, ok, warning } from "./check.ts";
import { SIGN_IN } from "./key-checks.ts";

const LEVELS = ["No test passed", "Some tests passed and some failed", "Every test passed"];

/** Their answers differ on every question, so a server that always says the same is found out. */
const CASES = [
  {
    state: { request: "Fill in this PDF form", testRun: "12 passed, 0 failed" },
    expected: { passed: "yes", skill: "pdf-forms", progress: "level 2" },
  },
  {
    state: { request: "Add a column to the orders table in Postgres", testRun: "0 passed, 12 failed" },
    expected: { passed: "no", skill: "sql-migrations", progress: "level 0" },
  },
] as const;

const questionsAbout = (request: string): Questions => ({
  passed: {
    type: "noul",
    instructions: "Did every test in the test run pass?",
    criteria: { true: "Every test passed", false: "At least one test failed" },
  },
  skill: {
    type: "choice",
    instructions: "Which skill fits the request?",
    fitInstructions: "Is the request about PDF forms, a database schema or images?",
    options: [
      { name: "image-resize", description: "Resize and crop images" },
      { name: "pdf-forms", description: "Fill in PDF forms" },
      { name: "sql-migrations", description: "Change the schema of a SQL database" },
    ],
    query: request,
  },
  progress: { type: "score", instructions: "How many of the tests passed?", levels: LEVELS },
});

function reading(answer: Answer | undefined): { said: string; figure: string } {
  switch (answer?.type) {
    case "noul":
      return { said: answer.probability > 0.5 ? "yes" : "no", figure: `probability ${answer.probability.toFixed(2)}` };
    case "choice":
      return { said: answer.pick ?? "none", figure: `confidence ${answer.confidence.toFixed(2)}` };
    case "score":
      return { said: `level ${Math.round(answer.score)}`, figure: `score ${answer.score.toFixed(2)}` };
    default:
      return { said: "no answer", figure: answer?.type === "unknown" ? answer.reason : "none came" };
  }
}

function summary(target: RemoteTarget, exchanges: readonly Exchange[]): CheckResult {
  const answered = exchanges.filter(({ fault }) => fault === undefined);
  const times = answered.map(({ latencyMs }) => Math.round(latencyMs));
  const tokens = answered.reduce((sum, { usage }) => sum + (usage?.inputTokens ?? 0), 0);
  const dollars = answered.reduce((sum, one) => sum + (costOf(one) ?? Number.NaN), 0);
  const detail = [
    `${answered[0]?.replyModel ?? target.model} at ${target.endpoint} answered in ${times.join(" ms, then ")} ms`,
    ...(target.usesLogin ? [`key: ${target.keySource}`] : []),
    ...(tokens > 0 ? [plural(tokens, "input token")] : []),
    Number.isNaN(dollars) ? "cost unknown" : `about $${dollars.toFixed(6)}`,
  ].join("; ");
  // The first request also opens the connection, which a session keeps warm.
  if ((times.at(-1) ?? 0) < target.timeoutMs) return ok(detail);
  const key = VENDORS[target.provider].timeoutSetting;
  return warning(detail, `The agent waits only ${target.timeoutMs} ms for an answer. Raise limits.${key}.`);
}

/** Puts fixed questions to the judge that `config` selects, through a session's own client. Nothing of the user's is sent. */
export async function tryJudge(config: Config, env: Env): Promise<CheckResult[]> {
  const target = resolveTarget(config, env);
  if (target.kind === "local" && target.why === "signed-out")
    return [fault(`nothing was asked, as that login is not in ${config.login?.host}`, SIGN_IN)];
  if (target.kind === "local")
    return [warning("the judge is the embedded one, so nothing was asked", "Set up a remote judge with `jev init`.")];
  if (target.usesLogin && target.key === undefined) {
    const detail = `nothing was asked: ${target.keySource} comes from a command or a variable, which only the host reads`;
    return [warning(detail, "Send a prompt in the host, which warns if the judge refuses the key.")];
  }

  const exchanges: Exchange[] = [];
  // Without the fallback server, which would hide that the key has no credit.
  const alone = { ...config, provider: { ...config.provider, localFallback: undefined } };
  const judge = connectJudge({ config: alone, env, target, onExchange: (one) => exchanges.push(one) });
  const results: CheckResult[] = [];
  try {
    for (const { state, expected } of CASES) {
      const judgment = await judge.ask(state, questionsAbout(state.request), new AbortController().signal);
      if (judgment.kind === "unavailable")
        return [...results, fault("the judge did not answer", judgment.fault.message)];
      const asked = {
        passed: `yes/no, did "${state.testRun}" pass`,
        skill: `choice, a skill for "${state.request}"`,
        progress: `score, "${state.testRun}" from 0 to ${LEVELS.length - 1}`,
      };
      for (const id of ["passed", "skill", "progress"] as const) {
        const { said, figure } = reading(judgment.answers[id]);
        const detail = `${asked[id]}: ${said} (${figure})`;
        results.push(
          said === expected[id]
            ? ok(detail)
            : warning(`${detail}, expected ${expected[id]}`, "Check the model's name, or try another model."),
        );
      }
    }
    return [...results, summary(target, exchanges)];
  } finally {
    judge.close();
  }
}

export const liveJudge: Check = {
  name: "live_judge",
  async run({ live, routing: { plugin }, pluginConfigs, env }) {
    if (!live) return [];
    // The endpoint may be among the values that could not be read, and the key would then go to its vendor.
    if (!plugin.valid) return [fault("nothing was asked, as the config has a fault", "Mend plugin_config first.")];
    return (await Promise.all(pluginConfigs.map((config) => tryJudge(config, env)))).flat();
  },
};
