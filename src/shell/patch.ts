const HEADER = /^\*\*\* (?:(Add|Update|Edit|Delete) File|Move to): (.+)$/gm;

/** The files that a patch in the `*** Begin Patch` format adds, updates, deletes or moves to; or those of one verb. */
export function patchPaths(patch: string, only?: "Update" | "Delete"): string[] {
  const headers = Array.from(patch.matchAll(HEADER)).filter(
    ([, verb]) => only === undefined || (verb === "Edit" ? "Update" : verb) === only,
  );
  return headers.map(([, , path = ""]) => path.trim());
}
