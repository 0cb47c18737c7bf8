import { lstat, realpath } from "node:fs/promises";
import { basename, dirname, join, relative, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type * as z from "zod";
import { readSmallFile } from "../lib/files/read.ts";
import { findGitRoot, foldersUpToGitRoot } from "../lib/git/root.ts";
import { configFileIn } from "./global.ts";
import { type ConfigLayer, type Entry, readLayer } from "./layer.ts";
import { valueAt } from "./merge.ts";
import { configSchema } from "./schema.ts";

export interface Project {
  layer: ConfigLayer;
  folder: string;
  /** The same in every worktree of a repository, and different for a second clone. */
  id: string;
}

/** A kind of settings file: where a folder keeps it, and what it may hold. */
export interface FileKind {
  fileIn(folder: string): string;
  schema: z.ZodType;
}

const PLUGIN_FILE: FileKind = { fileIn: configFileIn, schema: configSchema };

/** The nearest config from `cwd` up to the Git root; outside a repository, only `cwd` itself. Never rejects. */
export async function findProject(cwd: string, home: string, kind = PLUGIN_FILE): Promise<Project | undefined> {
  const [start, globalFile] = await Promise.all([canonical(cwd), canonical(kind.fileIn(home))]);
  const folders = await foldersUpToGitRoot(start);
  for (const folder of folders ?? [start]) {
    const file = kind.fileIn(folder);
    if (folder === (await canonical(home)) || (await canonical(file)) === globalFile) continue;
    const layer = await readLayer(file, "project", kind.schema);
    if (!layer) continue;
    return { layer, folder, id: await projectId(folder) };
  }
  return undefined;
}

/** The Git root above `cwd`; outside a repository, `cwd` itself. */
export async function workspaceRoot(cwd: string): Promise<string> {
  const start = await canonical(cwd);
  return (await findGitRoot(start)) ?? start;
}

/** The nearest folder that holds `name`, from `cwd` up to the Git root. Failing that, the workspace's root. */
export async function nearestFolderWith(name: string, cwd: string): Promise<string> {
  const start = await canonical(cwd);
  const folders = (await foldersUpToGitRoot(start)) ?? [start];
  for (const folder of folders) if (await lstat(join(folder, name)).catch(() => undefined)) return folder;
  return folders.at(-1) ?? start;
}

/** `Project.id` for a real path. */
export async function projectId(folder: string): Promise<string> {
  const gitRoot = await findGitRoot(folder);
  return gitRoot ? join(await sharedGitFolder(gitRoot), relative(gitRoot, folder)) : folder;
}

function canonical(path: string): Promise<string> {
  return realpath(path).catch(() => resolve(path));
}

/** Follows a worktree's `.git` file to its repository, but only if that repository names the worktree in return. */
async function sharedGitFolder(gitRoot: string): Promise<string> {
  const dotGit = join(gitRoot, ".git");
  const follow = async (file: string): Promise<string | undefined> => {
    const text = await readSmallFile(file).catch(() => undefined);
    return text ? canonical(resolve(dirname(file), text.replace(/^gitdir:/, "").trim())) : undefined;
  };
  const record = await follow(dotGit);
  if (record === undefined || (await follow(join(record, "gitdir"))) !== dotGit) return dotGit;
  // Records live in <repository>/worktrees/<name>. Their `commondir` file is not used: an archive could bring its own.
  return basename(dirname(record)) === "worktrees" ? dirname(dirname(record)) : dotGit;
}

type Condition = "always" | "ifTrusted" | "ifConsented" | "never";

/** Sorts a project's values by what each needs before it applies, given the user's own settings. */
export function groupByCondition(entries: Entry[], user: object): Record<Condition, Entry[]> {
  const groups: Record<Condition, Entry[]> = { always: [], ifTrusted: [], ifConsented: [], never: [] };
  for (const entry of entries) {
    const { project: rule, key, restrictsWhenUnset } = entry.setting;
    const current = valueAt(user, key);
    if (rule === "adds" || (restrictsWhenUnset && current === undefined)) groups.always.push(entry);
    else if (isDeepStrictEqual(entry.value, current)) groups.ifTrusted.push(entry);
    else if (typeof rule === "string") groups.never.push(entry);
    else groups[rule(entry.value, current, (other) => valueAt(user, other)) ? "ifConsented" : "ifTrusted"].push(entry);
  }
  return groups;
}
