import { lstat } from "node:fs/promises";
import { dirname, join, resolve } from "node:path";

/** From `start` up to the top of its work tree, or undefined outside Git. Runs nothing. */
export async function foldersUpToGitRoot(start: string): Promise<string[] | undefined> {
  const folders: string[] = [];
  for (let folder = resolve(start); folder !== folders.at(-1); folder = dirname(folder)) {
    folders.push(folder);
    if (await lstat(join(folder, ".git")).catch(() => undefined)) return folders;
  }
  return undefined;
}

export async function findGitRoot(folder: string): Promise<string | undefined> {
  return (await foldersUpToGitRoot(folder))?.at(-1);
}
