import { existsSync } from "node:fs";
import type { Provider } from "../../config/providers.ts";
import { ROUTING_FILE } from "../../config/routing-file.ts";
import type { Report } from "../../features/settings/doctor-report.ts";
import type { Surroundings } from "../../lib/surroundings.ts";
import { errorMessage } from "../../lib/text/error.ts";
import { type CheckResult, fault, ok, warning } from "../doctor/check.ts";
import { rowsFor } from "../doctor/doctor.ts";
import type { Host } from "../installer.ts";
import { withSavedLogins } from "../logins.ts";
import { addRules, describeRules } from "./custom-rules.ts";
import { installExplorer } from "./editors.ts";
import { hostsOnPath, register } from "./hosts.ts";
import { checkJudge, describeJudge, hasFailed, judgeSettings, withJudge } from "./judge.ts";
import type { JudgeChoice, Plan, Step } from "./plan.ts";
import { activatePreset, setUpRouter, shareContext } from "./project.ts";
import { ownConfig, saveSettings } from "./settings.ts";

const noHost = (known: readonly Host[]): CheckResult =>
  warning(
    `none of ${known.map(({ name }) => name).join(", ")} is on PATH, so the plugin was not registered`,
    "Install one and run `jev init` again. For another agent, run `jev add HARNESS`.",
  );

export async function stepsOf(plan: Plan, known: readonly Host[], around: Surroundings): Promise<Step[]> {
  const { home, env } = around;
  const { judge, preset, rules = {}, editors = [], replace = false, confirmed = false } = plan;
  const hosts = plan.hosts ?? (await hostsOnPath(known, around));
  // A project that has the MCP server's settings wants them, and they follow the judge that is picked.
  const mcp = plan.mcp ?? existsSync(ROUTING_FILE.fileIn(around.cwd));
  let routerProvider: Provider | undefined;

  async function saveJudge(choice: JudgeChoice): Promise<CheckResult[]> {
    const [config] = await withSavedLogins(await ownConfig(home), known, around);
    const results = plan.verify ? await checkJudge(config, choice, env) : [];
    if (hasFailed(results))
      return [...results, warning("the judge was not changed", "Mend that, or save it unchecked with --no-verify.")];
    const saved = await saveSettings(home, judgeSettings(config, choice));
    // The server's default model on OpenRouter is a paid one, which someone who picks the free Span-01 Lite has not chosen.
    // Nor does the server get a host's login.
    const chosen = withJudge(config, choice);
    if (choice.selected !== "respan-ai" && chosen.provider.hostLogin === "none") routerProvider = choice.selected;
    return [...results, ok(`${describeJudge(chosen, env)}; ${saved}`)];
  }

  const steps: (Step | false)[] = [
    { name: "config", run: async () => [ok(await saveSettings(home, plan.settings))] },
    judge !== undefined && { name: "judge", run: () => saveJudge(judge) },
    plan.hosts === undefined && hosts.length === 0 && { name: "host", run: async () => [noHost(known)] },
    ...hosts.map((host) => ({ name: "host", run: () => register(host, replace, around) })),
    typeof preset === "string" && { name: "preset", run: () => activatePreset(preset, around) },
    describeRules(rules) !== "" && { name: "preset", run: () => addRules(rules, preset ?? undefined, around) },
    ...editors.map((editor) => ({ name: "editor", run: () => installExplorer(editor, around) })),
    editors.length > 0 && around.cwd !== home && { name: "editor", run: () => shareContext(around) },
    mcp && { name: "mcp", run: () => setUpRouter(routerProvider, confirmed, around) },
  ];
  return steps.filter((step) => step !== false);
}

/** Makes the changes in turn, and yields each outcome, safe to print. A step that fails stops no other. */
export async function* carryOut(steps: readonly Step[], command: string): AsyncGenerator<Report["checks"][number]> {
  for (const { name, run } of steps) {
    const results = await run().catch((error: unknown) => [
      fault(errorMessage(error), `Mend that and run \`${command}\` again; what is already done is kept.`),
    ]);
    yield* rowsFor(name, results);
  }
}
