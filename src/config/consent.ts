import { createHash } from "node:crypto";
import { join } from "node:path";
import * as z from "zod";
import { findTrackedPins } from "../contexty/consent.ts";
import { parseJson } from "../files/parse.ts";
import { readSmallFile } from "../files/read.ts";
import { updateFile } from "../files/write.ts";
import { errorMessage } from "../text/error.ts";
import { oneLine } from "../text/terminal.ts";
import { CONTEXTY_FILE, readOwnContexty } from "./contexty-file.ts";
import { readGlobal } from "./global.ts";
import type { Entry } from "./layer.ts";
import { merge } from "./merge.ts";
import { describeProblems } from "./problem.ts";
import { findProject, type Project, sortByStanding } from "./project.ts";
import { ROUTING_FILE, readOwnRouting, routingBaseline } from "./routing-file.ts";

/** Worktrees on different branches hold different values, so a project keeps its latest few grants. */
const MAX_GRANTS = 16;

/** A grant is the digests of the values that a person confirmed together. */
const recordSchema = z.object({ version: z.literal(1), project: z.string(), grants: z.array(z.array(z.string())) });

interface ProjectReview {
  /** The project's config file or files, safe to print. */
  file: string;
  /** The settings that need consent, one a line, safe to print. Empty when none does. */
  lines: string[];
  consented: boolean;
  /** Set when the file is invalid: the user should mend it before consenting. */
  problem?: string;
  /** What `grantConsent` stores for each file: the values shown, even if the file changes while the user reads them. */
  grants: { recordFile: string; project: string; digests: string[] }[];
}

/** Covers all of a project's settings files. Undefined when it has none. Only reads, and never rejects. */
export async function reviewProject({ cwd, home }: { cwd: string; home: string }): Promise<ProjectReview | undefined> {
  const [global, ownContexty, ownRouting, plugin, contexty, routing, pins] = await Promise.all([
    readGlobal(home, false),
    readOwnContexty(home),
    readOwnRouting(home),
    findProject(cwd, home),
    findProject(cwd, home, CONTEXTY_FILE),
    findProject(cwd, home, ROUTING_FILE),
    findTrackedPins({ cwd, home }),
  ]);
  const config = merge([...(ownContexty?.entries ?? []), ...global.layer.entries]);
  const files = [
    plugin ? { project: plugin, user: config } : [],
    contexty ? { project: contexty, user: config } : [],
    routing ? { project: routing, user: routingBaseline(ownRouting, config) } : [],
    pins ? { project: pins, user: {} } : [],
  ]
    .flat()
    .map(({ project, user }) => ({ project, needed: sortByStanding(project.layer.entries, user).ifConsented }));
  if (files.length === 0) return undefined;
  const asking = files.filter(({ needed }) => needed.length > 0);
  // A fault in another file costs only its own value, so it does not stand in the way of consent.
  const problems = plugin?.layer.problems ?? [];
  const consents = await Promise.all(asking.map(({ project, needed }) => hasConsent(home, project, needed)));
  return {
    file: oneLine((asking.length > 0 ? asking : files).map(({ project }) => project.layer.file).join(" and ")),
    lines: asking.flatMap(({ needed }) => needed.map(describe)),
    consented: consents.every(Boolean),
    problem: problems.length > 0 ? describeProblems(problems) : undefined,
    grants: files.map(({ project, needed }) => ({
      recordFile: recordFile(home, project),
      project: project.id,
      digests: needed.map(digestOf),
    })),
  };
}

/** Call only after a person has confirmed `review.lines`. Rejects when the record cannot be written. */
export async function grantConsent({ grants }: ProjectReview): Promise<void> {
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
export async function revokeConsent({ grants }: ProjectReview): Promise<void> {
  for (const { recordFile, project } of grants) {
    await updateFile(recordFile, (current) => (current === undefined ? undefined : recordText(project, [])));
  }
}

/**
 * A grant must cover every value that needs it, and the file must still hold every value granted:
 * dropping the project's `apiKey` beside a granted `endpoint` would send the user's own key there.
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

function describe({ setting, value }: Entry): string {
  if (setting.secret && value !== "") return `${setting.key} = (hidden)`;
  // Escaping everything but ASCII also exposes look-alike letters in a host name.
  const shown = JSON.stringify(withoutCredentials(value)).replace(
    /[^ -~]/gu,
    (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`,
  );
  return `${setting.key} = ${shown}`;
}

/** Shows a URL as it will be dialled: `https://trusted.example@other.example` goes to other.example. */
function withoutCredentials(value: unknown): unknown {
  if (typeof value !== "string" || !/^https?:/i.test(value) || !URL.canParse(value)) return value;
  const { origin, pathname, search } = new URL(value);
  return `${origin}${pathname === "/" ? "" : pathname}${search && "?(hidden)"}`;
}
