import { homedir } from "node:os";
import { createInterface } from "node:readline/promises";
import type { Command } from "commander";
import { grantConsent, reviewProject, revokeConsent } from "../config/consent.ts";
import { errorMessage } from "../files/read.ts";
import { oneLine } from "../text/terminal.ts";

export function addTrustCommand(program: Command): void {
  program
    .command("trust")
    .description("review and allow the project settings that widen what is sent or done")
    .option("--revoke", "withdraw consent for this project and its worktrees")
    .action(async ({ revoke = false }: { revoke?: boolean }, command: Command) => {
      await trust(revoke).then(console.log, (error: unknown) => command.error(oneLine(errorMessage(error))));
    });
}

/** Resolves to the outcome to print, and rejects when consent was needed and not given. */
async function trust(revoke: boolean): Promise<string> {
  const review = await reviewProject({ cwd: process.cwd(), home: homedir() });
  if (!review) return "This project has no .omo/jev-plugin.jsonc, so nothing needs consent.";
  if (revoke) {
    await revokeConsent(review);
    return `Consent withdrawn for ${review.file}. Reload running sessions to apply this.`;
  }
  if (review.problem) throw new Error(review.problem);
  if (review.lines.length === 0) return `Nothing in ${review.file} needs consent.`;

  console.log([`${review.file} asks for:`, ...review.lines].join("\n  "));
  if (review.consented) return "You have already allowed these. Use --revoke to withdraw.";
  // No flag or pipe stands in for the person: the agent can run commands too.
  if (!process.stdin.isTTY || !process.stdout.isTTY) {
    throw new Error("Consent needs a person: run jev trust in a terminal, or /jev trust in a session.");
  }
  if (!(await confirm("Allow these settings? [y/N] "))) throw new Error("Nothing changed.");
  await grantConsent(review);
  return "Allowed. Reload running sessions to apply this.";
}

async function confirm(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const closed = new Promise<string>((resolve) => terminal.once("close", () => resolve("")));
  const answer = await Promise.race([terminal.question(question), closed]).catch(() => "");
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}
