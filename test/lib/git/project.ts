import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { onTestFinished, vi } from "vitest";
import { WorkTree } from "../../../src/lib/git/work-tree.ts";
import { posixPaths } from "../../support/platform.ts";

/** A scratch repository with a scratch HOME, removed when the test ends. */
export class Project {
  readonly scratch = realpathSync(mkdtempSync(join(tmpdir(), "jev-git-")));
  readonly root = join(this.scratch, "project");

  /** `files` are its first commit. */
  constructor(files?: Record<string, string | Buffer>) {
    const settings =
      "[user]\nname=Test\nemail=test@example.com\n[init]\ndefaultBranch=main\ntemplateDir=\n[maintenance]\nauto=false\n";
    this.write({ "../home/.gitconfig": settings, ...files });
    for (const name of ["HOME", "USERPROFILE"]) vi.stubEnv(name, join(this.scratch, "home"));
    vi.stubEnv("XDG_CONFIG_HOME", join(this.scratch, "home"));
    vi.stubEnv("GIT_CONFIG_NOSYSTEM", "1");
    vi.stubEnv("GIT_EDITOR", "true");
    for (const name of ["GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"]) vi.stubEnv(name, undefined);
    onTestFinished(() => {
      vi.unstubAllEnvs();
      rmSync(this.scratch, { recursive: true, force: true });
    });
    mkdirSync(this.root, { recursive: true });
    this.sh(files ? "git init && git add -A && git commit -m first" : "git init");
  }

  path(name: string) {
    return join(this.root, name);
  }

  write(files: Record<string, string | Buffer>) {
    for (const [name, content] of Object.entries(files)) {
      mkdirSync(dirname(this.path(name)), { recursive: true });
      writeFileSync(this.path(name), content);
    }
  }

  sh(script: string) {
    return execFileSync("sh", ["-ec", script], { cwd: this.root, encoding: "utf8", stdio: "pipe" });
  }

  /** The deadline is long, since tests share a busy machine. */
  async open({
    cwd = this.root,
    ...options
  }: {
    cwd?: string;
    isWatched?(path: string): boolean;
    deadlineMs?: number;
  } = {}) {
    const tree = await WorkTree.open(cwd, { isWatched: () => true, deadlineMs: 30_000, ...options });
    if (!tree) throw new Error(`${cwd} was not taken for a work tree`);
    onTestFinished(() => tree.close());
    return tree;
  }

  /** Opens it and takes the baseline. */
  async watch(options?: Parameters<Project["open"]>[0]) {
    const tree = await this.open(options);
    if ((await tree.look())?.changes.length !== 0) throw new Error("The first look gave no baseline");
    return tree;
  }
}

/** One look in short: "+new", "-gone", "~edited", each with " arrived" if it did, then "committed name". */
export async function look(tree: WorkTree) {
  const found = await tree.look();
  const name = (path: string) => posixPaths(relative(tree.root, path));
  return (
    found && [
      ...found.changes.map(
        ({ path, from, to, arrived }) => `${from ? (to ? "~" : "-") : "+"}${name(path)}${arrived ? " arrived" : ""}`,
      ),
      ...found.committed.map((path) => `committed ${name(path)}`),
    ]
  );
}
