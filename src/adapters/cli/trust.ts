import { homedir } from "node:os";
import { createInterface } from "node:readline/promises";
import type { Command } from "commander";
import { trustProject } from "../../features/settings/trust-project.ts";
import { errorMessage } from "../../lib/text/error.ts";
import { oneLine } from "../../lib/text/terminal.ts";

export function addTrustCommand(program: Command): void {
  program
    .command("trust")
    .summary("review and allow a project's own settings")
    .description("review and allow the project settings that widen what is sent or done")
    .option("--revoke", "withdraw consent for this project and its worktrees")
    .action(async ({ revoke = false }: { revoke?: boolean }, command: Command) => {
      // No flag or pipe stands in for the person: the agent can run commands too.
      const confirm = process.stdin.isTTY && process.stdout.isTTY ? askAtTerminal : undefined;
      const { ok, lines } = await trustProject({ cwd: process.cwd(), home: homedir(), revoke, confirm }).catch(
        (error: unknown) => command.error(oneLine(errorMessage(error))),
      );
      if (ok) console.log(lines.join("\n"));
      else command.error(lines.join("\n"));
    });
}

async function askAtTerminal(question: string, settings: readonly string[]): Promise<boolean> {
  console.log([question, ...settings].join("\n  "));
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const closed = new Promise<string>((resolve) => terminal.once("close", () => resolve("")));
  const answer = await Promise.race([terminal.question("[y/N] "), closed]).catch(() => "");
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}
