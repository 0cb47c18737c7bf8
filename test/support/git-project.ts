import { execFileSync } from "node:child_process";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { scratchEnv } from "./scratch-env.ts";

const SETTINGS = "[user]\nname=Test\nemail=test@example.test\n[maintenance]\nauto=false\n";

export function git(folder: string, ...args: string[]): string {
  return execFileSync("git", args, { cwd: folder, env: scratchEnv(folder), encoding: "utf8", stdio: "pipe" });
}

/** Makes the folder a repository with all its files committed, in which an agent can commit too. */
export function commitAll(folder: string): void {
  git(folder, "init", "-q", "-b", "main");
  appendFileSync(join(folder, ".git/config"), SETTINGS);
  git(folder, "add", "-A");
  git(folder, "commit", "-qm", "Start");
}
