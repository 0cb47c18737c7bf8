import { cancel, confirm, intro, log, multiselect, outro } from "@clack/prompts";
import { configFileIn } from "../../../config/global.ts";
import { valueAt } from "../../../config/merge.ts";
import type { Config } from "../../../config/schema.ts";
import type { Surroundings } from "../../../lib/surroundings.ts";
import { errorMessage } from "../../../lib/text/error.ts";
import { oneLine } from "../../../lib/text/terminal.ts";
import { describeRules } from "../../../setup/init/custom-rules.ts";
import { findEditors } from "../../../setup/init/editors.ts";
import { copiesIn, describeCopy, hostsOnPath } from "../../../setup/init/hosts.ts";
import { describeJudge, withJudge } from "../../../setup/init/judge.ts";
import type { Plan, Settings } from "../../../setup/init/plan.ts";
import { changesTo, describeChange, ownConfig } from "../../../setup/init/settings.ts";
import type { Host } from "../../../setup/installer.ts";
import { withSavedLogins } from "../../../setup/logins.ts";
import { HOSTS } from "../installers.ts";
import { askJudge } from "./ask-judge.ts";
import { askPreset } from "./ask-preset.ts";
import { answer, Cancelled } from "./prompts.ts";

const FEATURES = [
  { key: "dcp.enabled", on: true, off: false, label: "Prune old tool results from the context" },
  { key: "tls.shortenResults", on: true, off: false, label: "Shorten long shell output to its key lines" },
  { key: "experimentalCodeSearch", on: true, off: false, label: "Give the agent a code search tool" },
  { key: "aasm.mode", on: "active", off: "passive", label: "Review each prompt for architectural anti-patterns" },
] as const;

/** Undefined, without a question, when there is nothing to offer. */
async function askWhich<Item>(
  message: string,
  found: Item[],
  nameOf: (item: Item) => string,
): Promise<Item[] | undefined> {
  if (found.length === 0) return undefined;
  const names = found.map(nameOf);
  const options = names.map((name) => ({ value: name, label: name }));
  const picked = await answer(multiselect<string>({ message, options, initialValues: names, required: false }));
  return found.filter((item) => picked.includes(nameOf(item)));
}

async function askReplace(hosts: readonly Host[], around: Surroundings): Promise<boolean> {
  const each = hosts.map(async (host) => (await copiesIn(host, around)).others.map((copy) => ({ host, copy })));
  const others = (await Promise.all(each)).flat();
  if (others.length === 0) return false;
  log.warn(others.map(({ host, copy }) => oneLine(`${host.name} lists ${describeCopy(copy)}`)).join("\n"));
  const initialValue = others.every(({ copy }) => copy.state !== "ready");
  return answer(confirm({ message: "Replace with this copy?", initialValue }));
}

async function askFeatures(config: Config, given: Settings): Promise<Settings> {
  const open = FEATURES.filter(({ key }) => given[key] === undefined);
  if (open.length === 0) return given;
  const picked = await answer(
    multiselect<string>({
      message: "Which context features?",
      options: open.map(({ key, label }) => ({ value: key, label })),
      initialValues: open.filter(({ key, on }) => valueAt(config, key) === on).map(({ key }) => key),
      required: false,
    }),
  );
  return { ...given, ...Object.fromEntries(open.map(({ key, on, off }) => [key, picked.includes(key) ? on : off])) };
}

function summary(plan: Plan, config: Config | undefined, { cwd, home, env }: Surroundings): string[] {
  const changes = config ? changesTo(config, plan.settings).map(describeChange) : [];
  const rules = describeRules(plan.rules);
  return [
    plan.hosts?.length ? `Register the plugin with ${plan.hosts.map(({ name }) => name).join(", ")}` : [],
    plan.replace ? "Remove other copies of it from those hosts" : [],
    config ? `Use ${describeJudge(plan.judge ? withJudge(config, plan.judge) : config, env)}` : [],
    changes.length > 0 ? `Set ${changes.join(", ")} in ${configFileIn(home)}` : [],
    plan.preset ? `Use the preset ${plan.preset} in ${cwd}` : [],
    rules ? `Add to the project's preset (${rules})` : [],
    plan.editors?.length ? `Install the Context Explorer in ${plan.editors.join(", ")}` : [],
    plan.mcp ? `Set up the MCP server's settings in ${cwd}` : [],
  ].flat();
}

/** Warns of a broken file, and skips only the questions about it. */
function skip(error: unknown): undefined {
  if (error instanceof Cancelled) throw error;
  log.warn(oneLine(errorMessage(error)));
  return undefined;
}

async function ask(given: Plan, around: Surroundings): Promise<Plan> {
  const inProject = around.cwd !== around.home;
  const hosts =
    given.hosts ?? (await askWhich("Register the plugin with", await hostsOnPath(HOSTS, around), ({ name }) => name));
  const replace = given.replace ?? (await askReplace(hosts ?? [], around));
  const own = await ownConfig(around.home).catch(skip);
  const [config] = own ? await withSavedLogins(own, HOSTS, around) : [];
  const judge = given.judge ?? (config && (await askJudge(config, given.verify, around)));
  const settings = config ? await askFeatures(config, given.settings) : given.settings;
  const { preset, rules } = (inProject && (await askPreset(given, around.cwd).catch(skip))) || given;
  const editors =
    given.editors ?? (await askWhich("Install the Context Explorer in", await findEditors(around), String));
  const mcpQuestion = { message: "Set up this project for other agents too, over MCP?", initialValue: false };
  const mcp = given.mcp ?? (inProject && (await answer(confirm(mcpQuestion))));
  // A judge picked here has been tried already.
  const verify = given.verify && given.judge !== undefined;
  const plan: Plan = { hosts, replace, judge, verify, settings, preset, rules, editors, mcp, confirmed: true };

  log.info(summary(plan, config, around).map(oneLine).join("\n"));
  if (!(await answer(confirm({ message: "Go ahead?" })))) throw new Cancelled();
  return plan;
}

/** Asks what `given` leaves open, and changes nothing. Undefined when the user backs out. */
export async function completePlan(given: Plan, around: Surroundings): Promise<Plan | undefined> {
  intro("jev init: nothing changes until you confirm at the end");
  try {
    const plan = await ask(given, around);
    outro("Setting up");
    return plan;
  } catch (error) {
    if (!(error instanceof Cancelled)) throw error;
    cancel("Cancelled. Nothing was changed.");
    return undefined;
  }
}
