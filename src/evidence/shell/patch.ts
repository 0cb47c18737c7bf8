/** The files that a patch in the `*** Begin Patch` format adds, updates, deletes or moves to. */
export function patchPaths(patch: string): string[] {
  const headers = patch.matchAll(/^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm);
  return Array.from(headers, ([, path = ""]) => path.trim());
}
