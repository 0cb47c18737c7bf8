import type { Command } from "commander";
import type { Surroundings } from "../../lib/surroundings.ts";
import { plural } from "../../lib/text/words.ts";
import { diagnose } from "../../setup/doctor/doctor.ts";
import type { Plan } from "../../setup/init/plan.ts";
import { carryOut, stepsOf } from "../../setup/init/steps.ts";
import { printReport, printRow } from "./check-rows.ts";
import { CANCELLED } from "./exit-codes.ts";
import { answerOptions, type InitFlags, planOf } from "./init/flags.ts";
import { install, withInstallOptions } from "./install.ts";
import { HOSTS, INSTALLERS } from "./installers.ts";
import { projectOf, type SetupFlags } from "./setup-options.ts";
import { here } from "./surroundings.ts";

type Flags = InitFlags & SetupFlags & { readonly tui: boolean };

const EPILOGUE = `
Each switch also has a --no- form. What no flag or answer names stays as it is.
With --project, --provider or --force, it does what jev install does, then only
what other flags ask for.

Examples:
  jev init
  jev init --no-tui --preset no-secrets --prune --ide vscode
  jev init --no-tui --deny 'data,*.sqlite' --read-only vendor --tools-off web
  jev init --no-tui --judge jev_compatible --key-stdin < key.txt`;

export function addInitCommand(program: Command): void {
  const command = program
    .command("init")
    .summary("set Jev up in your agents, step by step")
    .description("set up the plugin: hosts, judge, permissions, context features and editor")
    .option("--no-tui", "ask nothing (the default without a terminal)")
    .addHelpText("after", EPILOGUE)
    // Hides an unknown option's value, which may be a key, as in --key=SECRET.
    .configureOutput({ outputError: (text, write) => write(text.replace(/(unknown option '[^=']*)=.*'/s, "$1'")) });
  const answers = answerOptions();
  for (const option of answers) command.addOption(option);

  withInstallOptions(command).action(async (flags: Flags) => {
    const around = { ...here(), cwd: projectOf(flags) };
    const given = await planOf(flags, around, command);
    if (flags.project || flags.provider || flags.force || flags.command) {
      if (flags.mcp !== false) await install(flags);
      if (answers.some((option) => command.getOptionValueSource(option.attributeName()) === "cli"))
        await setUp({ ...given, hosts: given.hosts ?? [], mcp: false }, around);
      return;
    }
    const canAsk = flags.tui && process.stdin.isTTY && process.stdout.isTTY && around.env.TERM !== "dumb";
    const plan = canAsk ? await (await import("./init/wizard.ts")).completePlan(given, around) : given;
    if (plan) await setUp(plan, around);
    else process.exitCode = CANCELLED;
  });
}

async function setUp(plan: Plan, around: Surroundings): Promise<void> {
  let failures = 0;
  for await (const row of carryOut(await stepsOf(plan, HOSTS, around), "jev init")) {
    if (row.status === "error") failures++;
    printRow(row);
  }
  const report = await diagnose(around, INSTALLERS);
  console.log("\njev doctor");
  printReport(report);
  if (failures > 0) console.log(`\n${plural(failures, "step")} failed, as shown above; the others are done.`);
  else for (const line of await nextSteps(around)) console.log(line);
  if (failures > 0 || !report.ok) process.exitCode = 1;
}

/** Nothing while no agent has the plugin. */
async function nextSteps(around: Surroundings): Promise<string[]> {
  const each = HOSTS.map(async (host) => ((await host.installations(around)).length > 0 ? [host] : []));
  const hosts = (await Promise.all(each)).flat();
  if (hosts.length === 0) return [];
  const sessions = [...new Set(hosts.map(({ statusCommand }) => statusCommand))].map((typed) => {
    const names = hosts.filter(({ statusCommand }) => statusCommand === typed).map(({ name }) => name);
    return `  Start a new session in ${names.join(" or ")}${typed ? `, and type \`${typed}\`` : ""}.`;
  });
  return ["", "Next:", ...sessions, "  Run `jev audit` to see what Jev makes of this project's last session."];
}
