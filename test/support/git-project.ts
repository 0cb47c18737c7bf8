import { execFileSync } from "node:child_process";
import { appendFileSync } from "node:fs";
import { join } from "node:path";

const SETTINGS = "[user]\nname=Test\nemail=test@example.test\n[maintenance]\nauto=false\n";

export function git(folder: string, ...args: string[]): string {
  const env = { PATH: process.env.PATH, HOME: folder, GIT_CONFIG_NOSYSTEM: "1" };
  return execFileSync("git", args, { cwd: folder, env, encoding: "utf8", stdio: "pipe" });
}

/** Makes the folder a repository with all its files committed, in which an agent can commit too. */
export function commitAll(folder: string): void {
  git(folder, "init", "-q", "-b", "main");
  appendFileSync(join(folder, ".git/config"), SETTINGS);
  git(folder, "add", "-A");
  git(folder, "commit", "-qm", "Start");
}
