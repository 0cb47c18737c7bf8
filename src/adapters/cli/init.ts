import type { Command } from "commander";
import { checkLines, reportLines } from "../../features/settings/doctor-report.ts";
import type { Surroundings } from "../../lib/surroundings.ts";
import { plural } from "../../lib/text/words.ts";
import { diagnose } from "../../setup/doctor/doctor.ts";
import type { Plan } from "../../setup/init/plan.ts";
import { carryOut, stepsOf } from "../../setup/init/steps.ts";
import { paint } from "./doctor.ts";
import { answerOptions, type InitFlags, planOf } from "./init/flags.ts";
import { install, withInstallOptions } from "./install.ts";
import { HOSTS, INSTALLERS } from "./installers.ts";
import { projectOf, type SetupFlags } from "./setup-options.ts";
import { here } from "./surroundings.ts";

/** What a shell reports for Ctrl-C. */
const CANCELLED = 130;

type Flags = InitFlags & SetupFlags & { readonly tui: boolean };

const EPILOGUE = `
Each switch also has a --no- form. What no flag or answer names stays as it is.
With --project, --provider or --force, it does what jev install does, then only what other flags ask for.

Examples:
  jev init
  jev init --no-tui --preset no-secrets --dcp --ide vscode
  jev init --no-tui --deny 'data,*.sqlite' --read-only vendor --tools-off web
  jev init --no-tui --judge jev_compatible --key-stdin < key.txt`;

export function addInitCommand(program: Command): void {
  const command = program
    .command("init")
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
      await install(flags);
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
    console.log(checkLines(row, paint).join("\n"));
  }
  const report = await diagnose(around, INSTALLERS);
  console.log(["", "jev doctor", ...reportLines(report, paint), ""].join("\n"));
  if (failures > 0) console.log(`${plural(failures, "step")} failed, as shown above; the others are done.`);
  else if (report.ok)
    console.log("Start a new session, and type /jev status (in Claude Code or Codex, with no slash).");
  if (failures > 0 || !report.ok) process.exitCode = 1;
}
