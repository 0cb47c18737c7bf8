import type { Provider } from "../../config/providers.ts";
import type { Report } from "../../features/settings/doctor-report.ts";
import type { Surroundings } from "../../lib/surroundings.ts";
import { errorMessage } from "../../lib/text/error.ts";
import { type Finding, fault, ok, warning } from "../doctor/check.ts";
import { rowsFor } from "../doctor/doctor.ts";
import { addLimits, describeLimits } from "./custom-rules.ts";
import { installExplorer } from "./editors.ts";
import { findHosts, HOSTS, register } from "./hosts.ts";
import { checkJudge, describeJudge, hasFailed, judgeSettings, withJudge } from "./judge.ts";
import type { JudgeChoice, Plan, Step } from "./plan.ts";
import { activatePreset, setUpLayer, shareContext } from "./project.ts";
import { ownConfig, saveSettings } from "./settings.ts";

const NO_HOST = warning(
  `none of ${HOSTS.join(", ")} is on PATH, so the plugin was not registered`,
  "Install one and run `jev init` again. For another agent, run `jev add HARNESS`.",
);

async function stepsOf(plan: Plan, around: Surroundings): Promise<Step[]> {
  const { home, env } = around;
  const { judge, preset, limits = {}, editors = [], replace = false, mcp = true, confirmed = false } = plan;
  const hosts = plan.hosts ?? (await findHosts(around));
  let layerProvider: Provider | undefined;

  async function saveJudge(choice: JudgeChoice): Promise<Finding[]> {
    const config = await ownConfig(home);
    const findings = plan.verify ? await checkJudge(config, choice, env) : [];
    if (hasFailed(findings))
      return [...findings, warning("the judge was not changed", "Mend that, or save it unchecked with --no-verify.")];
    const saved = await saveSettings(home, judgeSettings(config, choice));
    // The server's default model on OpenRouter is a paid one, which someone who picks the free Span-01 Lite has not chosen.
    if (choice.selected !== "respan-ai") layerProvider = choice.selected;
    return [...findings, ok(`${describeJudge(withJudge(config, choice), env)}; ${saved}`)];
  }

  const steps: (Step | false)[] = [
    { name: "config", run: async () => [ok(await saveSettings(home, plan.settings))] },
    judge !== undefined && { name: "judge", run: () => saveJudge(judge) },
    plan.hosts === undefined && hosts.length === 0 && { name: "host", run: async () => [NO_HOST] },
    ...hosts.map((host) => ({ name: "host", run: () => register(host, replace, around) })),
    typeof preset === "string" && { name: "preset", run: () => activatePreset(preset, around) },
    describeLimits(limits) !== "" && { name: "preset", run: () => addLimits(limits, preset ?? undefined, around) },
    ...editors.map((editor) => ({ name: "editor", run: () => installExplorer(editor, around) })),
    editors.length > 0 && around.cwd !== home && { name: "editor", run: () => shareContext(around) },
    mcp && { name: "mcp", run: () => setUpLayer(layerProvider, confirmed, around) },
  ];
  return steps.filter((step) => step !== false);
}

/** Makes the changes in turn, and yields each outcome, safe to print. A step that fails stops no other. */
export async function* carryOut(plan: Plan, around: Surroundings): AsyncGenerator<Report["checks"][number]> {
  for (const { name, run } of await stepsOf(plan, around)) {
    const findings = await run().catch((error: unknown) => [
      fault(errorMessage(error), "Mend that and run `jev init` again; what is already set up is kept."),
    ]);
    yield* rowsFor(name, findings);
  }
}
