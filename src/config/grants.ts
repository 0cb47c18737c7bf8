import { createHash } from "node:crypto";
import { join } from "node:path";
import * as z from "zod";
import { parseJson } from "../lib/files/parse.ts";
import { readSmallFile } from "../lib/files/read.ts";
import { updateFile } from "../lib/files/write.ts";
import { errorMessage } from "../lib/text/error.ts";
import type { Entry } from "./layer.ts";
import type { Project } from "./project.ts";

/** Worktrees on different branches hold different values, so a project keeps its latest few grants. */
const MAX_GRANTS = 16;

/** A grant is the digests of the values that a person confirmed together. */
const recordSchema = z.object({ version: z.literal(1), project: z.string(), grants: z.array(z.array(z.string())) });

export interface Grant {
  readonly recordFile: string;
  readonly project: string;
  readonly digests: string[];
}

/** What consent to these values of a project's file would store. */
export function grantFor(home: string, project: Project, needed: readonly Entry[]): Grant {
  return { recordFile: recordFile(home, project), project: project.id, digests: needed.map(digestOf) };
}

/** Call only after a person has confirmed the review's lines. Rejects when the record cannot be written. */
export async function grantConsent({ grants }: { grants: readonly Grant[] }): Promise<void> {
  for (const grant of grants) {
    await updateFile(grant.recordFile, (current) => {
      const others = grantsIn(current).filter((digests) => digests.join() !== grant.digests.join());
      return recordText(grant.project, [...others, grant.digests].slice(-MAX_GRANTS));
    }).catch((error: unknown) => {
      throw new Error(`Could not save your consent in ${grant.recordFile}: ${errorMessage(error)}`);
    });
  }
}

/** Withdraws every grant for the project, in all its worktrees. */
export async function revokeConsent({ grants }: { grants: readonly Grant[] }): Promise<void> {
  for (const { recordFile, project } of grants) {
    await updateFile(recordFile, (current) => (current === undefined ? undefined : recordText(project, [])));
  }
}

/**
 * A grant must cover every value that needs it, and the file must still hold every value granted:
 * dropping the project's `apiKey` beside a granted `endpoint` leaves a pair that nobody was shown.
 */
export async function hasConsent(home: string, project: Project, needed: Entry[]): Promise<boolean> {
  if (needed.length === 0) return true;
  const wanted = needed.map(digestOf);
  const present = project.layer.entries.map(digestOf);
  const record = await readSmallFile(recordFile(home, project)).catch(() => undefined);
  return grantsIn(record).some(
    (granted) => wanted.every((one) => granted.includes(one)) && granted.every((one) => present.includes(one)),
  );
}

/** A damaged record, or one in a later format, grants nothing. */
function grantsIn(text: string | undefined): string[][] {
  return recordSchema.safeParse(parseJson(text)).data?.grants ?? [];
}

function recordText(project: string, grants: string[][]): string {
  return `${JSON.stringify({ version: 1, project, grants } satisfies z.input<typeof recordSchema>, null, 2)}\n`;
}

function recordFile(home: string, project: Project): string {
  return join(home, ".omo", "jev-plugin-consent", `${sha256(project.id)}.json`);
}

function digestOf({ setting, value }: Entry): string {
  return sha256(JSON.stringify([setting.key, value]));
}

function sha256(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}
