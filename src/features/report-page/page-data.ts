import type { LoadedConfig } from "../../config/load.ts";
import { createRedactor } from "../../config/redactor.ts";
import { NO_HARNESS } from "../../evidence/vocabulary.ts";
import type { Surroundings } from "../../lib/surroundings.ts";
import { errorMessage } from "../../lib/text/error.ts";
import { oneLine } from "../../lib/text/terminal.ts";
import { withCommas } from "../../lib/text/words.ts";
import { listSessions, type SessionArchive } from "../../runtime/archive.ts";
import type { Restrictions } from "../permissions/enforcer.ts";
import type { Report } from "../usage/report.ts";
import { KEY_LINES } from "./call-events.ts";
import { SHOWN } from "./card-evidence.ts";
import { LEAST_BREAK } from "./context-sizes.ts";
import type { PageData, PageRequest, PageSession } from "./data.ts";
import { ledgerOf } from "./ledger.ts";
import { rulesOf } from "./protection.ts";
import { FAULTY_SETTINGS, readSession } from "./read-session.ts";
import { TEXT_CHARS } from "./screen.ts";
import { totalsOf } from "./totals.ts";

/** Keeps the file to a few megabytes. */
const DRAWN_TURNS = 20_000;

const LIMITS = [
  "Secrets are redacted by their patterns, and lines that a ban or a preset protects are left out. Read the page before you share it.",
  "Only each session's current branch is read. Where Jev was not running, edits are known from the calls alone, so a script's may be missing.",
  `A cache break is inferred from the provider's counts: ${LEAST_BREAK.share * 100}% or more of the previous prompt, and at least ${withCommas(LEAST_BREAK.tokens)} tokens, did not come from the cache.`,
  `A text is cut at ${TEXT_CHARS} characters, and a check has up to ${KEY_LINES.failed} key lines. A card shows up to ${SHOWN.edits} edits, and changed lines of ${SHOWN.files} files.`,
  "Times are in this browser's time zone. The chart has one step for each call to the model, so a pause takes no room.",
  `The newest sessions are drawn, up to ${withCommas(DRAWN_TURNS)} turns in all. The totals cover every session.`,
];

interface PageOptions extends Surroundings {
  readonly archive: SessionArchive;
  readonly loaded: LoadedConfig;
  /** Session files, or folders of them. None means this project's sessions. */
  readonly paths: readonly string[];
  /** The text report on the same sessions. */
  readonly report: Report;
  /** Gets one line that is safe to print. */
  readonly warn: (message: string) => void;
  readonly drawnTurns?: number;
}

interface ReadSession {
  readonly session: PageSession;
  readonly isFork: boolean;
}

/** Sends and writes nothing. Rejects, with a message for the user, if the settings or the rules here have a fault. */
export async function pageData(options: PageOptions): Promise<PageData> {
  const { archive, loaded, cwd, home, env, report, warn } = options;
  if (!loaded.valid) throw new Error(FAULTY_SETTINGS);
  const redact = createRedactor(loaded.config, env);
  const rules = await rulesOf({ cwd, home, vocabulary: NO_HARNESS }, options);
  const listed = await listSessions(archive, options.paths, options);
  const read: ReadSession[] = [];
  // By a subagent's path, then by `choicesKey`: OmO's subagents name no parent, so each gets every session's rules.
  const inherited = new Map<string, Map<string, readonly Restrictions[]>>();
  const parentsFirst = listed.toSorted((one, other) => Number(one.isSubagent) - Number(other.isSubagent));
  for (const { path, isSubagent } of parentsFirst) {
    try {
      const saved = await archive.open(path);
      const parentRules = [...(inherited.get(path)?.values() ?? [])].flat();
      // No host is here to ask. What a cloned project could abuse still needs `jev trust`.
      const readOptions = { ...options, projectTrusted: true, redact, rules, parentRules };
      const { session, ownRules, choicesKey } = await readSession(saved, readOptions);
      if (choicesKey !== undefined) {
        for (const child of await archive.subagentsOf([path], isSubagent ? undefined : saved.cwd))
          inherited.set(child, new Map(inherited.get(child)).set(choicesKey, ownRules));
      }
      read.push({ session: { ...session, isSubagent: isSubagent || session.isSubagent }, isFork: !!saved.isFork });
    } catch (error) {
      warn(oneLine(`The page leaves out ${path}: ${errorMessage(error)}`));
    }
  }
  const sessions = withoutCopies(read)
    .filter(({ requests }) => requests.length > 0)
    .sort((one, other) => lastTime(other) - lastTime(one));
  const projects = [...new Set(sessions.map(({ project }) => project))];
  return {
    title: projects.length > 1 ? `${projects.length} projects` : projects.join(),
    totals: totalsOf(sessions),
    cacheHitRate: report.agent.cacheHitRate,
    ...ledgerOf(report),
    sessions: newest(sessions, options.drawnTurns ?? DRAWN_TURNS),
    unreadableSessions: listed.length - read.length,
    limits: LIMITS,
  };
}

function lastTime({ requests }: PageSession): number {
  return requests.at(-1)?.end ?? requests.at(-1)?.start ?? 0;
}

/** The first is drawn whatever its size. */
function newest(sessions: readonly PageSession[], drawnTurns: number): PageSession[] {
  let turns = 0;
  return sessions.filter((session, index) => {
    turns += totalsOf([session]).turns;
    return index === 0 || turns <= drawnTurns;
  });
}

/** A fork or a resume starts with a copy of its parent. A copy has the same time, unless the harness gave it a new one. */
function withoutCopies(read: readonly ReadSession[]): PageSession[] {
  const seen = new Set<string>();
  const forksLast = read.toSorted(
    (one, other) => Number(one.isFork) - Number(other.isFork) || lastTime(one.session) - lastTime(other.session),
  );
  return forksLast.map(({ session, isFork }) => {
    const isCopy = ({ number, text, start, end, turns, events }: PageRequest): boolean => {
      const byPlace = JSON.stringify([session.harness, number, text, turns, events.length]);
      const byTime = JSON.stringify([byPlace, start ?? session.path, end]);
      const wasSeen = seen.has(byTime) || (isFork && seen.has(byPlace));
      seen.add(byTime).add(byPlace);
      return wasSeen;
    };
    const requests = session.requests.filter((request) => !isCopy(request));
    const kept = new Set(requests.map(({ number }) => number));
    const context = session.context.filter(({ request }) => kept.has(request));
    return { ...session, requests, context, copiedRequests: session.requests.length - requests.length };
  });
}
