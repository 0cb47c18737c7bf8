import type { CardReason } from "../../config/schema.ts";
import { errorMessage } from "../../lib/text/error.ts";
import { oneLine } from "../../lib/text/terminal.ts";
import { listSessions, type SessionArchive } from "../../runtime/archive.ts";
import { type AuditOptions, audit } from "./audit.ts";
import { type AuditCard, type AuditNote, isNote } from "./report.ts";

/** The reasons that most deserve a look, even long afterwards. */
const LEADING: readonly CardReason[] = ["claim", "weakened"];

interface Source {
  readonly harness: string;
  /** What to give `jev audit`. */
  readonly session: string;
  readonly isSubagent: boolean;
}

/** What an audit of many sessions found. Each list is newest first, and holds nothing twice. */
export interface HistoryReport {
  /** The cards that tell of a false or unproven claim, or of a weakened check. */
  readonly findings: readonly (AuditCard & Source)[];
  readonly otherCards: readonly (AuditCard & Source)[];
  readonly notes: readonly (AuditNote & Source)[];
  /** Those in which the agent was asked or did anything. */
  readonly sessions: readonly Source[];
  readonly unreadable: readonly { readonly session: string; readonly error: string }[];
}

interface Options extends Omit<AuditOptions, "useJudge"> {
  readonly archive: SessionArchive;
  /** Session files, or folders of them. None means this project's sessions. */
  readonly paths: readonly string[];
  /** Called before each session, counting from 1. */
  readonly progress: (number: number, total: number) => void;
}

interface Audited {
  readonly source: Source;
  readonly isFork: boolean;
  readonly said: readonly (AuditNote | AuditCard)[];
}

/** Audits one session at a time with the embedded judge. Rejects only on a named path that is no session. */
export async function auditAll(options: Options): Promise<HistoryReport> {
  const { archive, progress } = options;
  const listed = await listSessions(archive, options.paths, options);
  const warned = new Set<string>();
  // Each audit reads the settings again, and would repeat their faults.
  const warn = (message: string): void => {
    if (!warned.has(message)) options.warn(message);
    warned.add(message);
  };
  const audited: Audited[] = [];
  const unreadable: { session: string; error: string }[] = [];
  for (const [index, { path, isSubagent }] of listed.entries()) {
    progress(index + 1, listed.length);
    try {
      const saved = await archive.open(path);
      const { said, requests, turns } = await audit(saved, { ...options, warn, useJudge: false });
      const source = {
        harness: saved.harness ?? archive.name,
        session: path,
        isSubagent: isSubagent || !!saved.isSubagent,
      };
      if (requests + turns > 0) audited.push({ source, isFork: !!saved.isFork, said });
    } catch (error) {
      unreadable.push({ session: path, error: oneLine(errorMessage(error)) });
      warn(oneLine(`Could not read ${path}: ${errorMessage(error)}`));
    }
  }
  const said = withoutCopies(audited)
    .reverse()
    .sort((a, b) => (b.time ?? "").localeCompare(a.time ?? ""));
  const cards = said.filter((item): item is AuditCard & Source => !isNote(item));
  const leads = ({ reasons }: AuditCard): boolean => reasons.some((reason) => LEADING.includes(reason));
  return {
    findings: cards.filter(leads),
    otherCards: cards.filter((card) => !leads(card)),
    notes: said.filter((item): item is AuditNote & Source => isNote(item)),
    sessions: audited.map(({ source }) => source).reverse(),
    unreadable,
  };
}

/** A fork or a resume starts with a copy of its parent. A copy has the same time, unless the harness gave it a new one. */
function withoutCopies(audited: readonly Audited[]): ((AuditNote | AuditCard) & Source)[] {
  const seen = new Set<string>();
  const forksLast = audited.toSorted((a, b) => Number(a.isFork) - Number(b.isFork));
  return forksLast.flatMap(({ source, isFork, said }) =>
    said.flatMap((item) => {
      const words = [source.harness, item.request, item.turn, isNote(item) ? item.text : [item.title, item.lines]];
      const byTime = JSON.stringify([words, item.time ?? [source.session, item.requestNumber]]);
      const byPlace = JSON.stringify([words, item.requestNumber]);
      const isCopy = seen.has(byTime) || (isFork && seen.has(byPlace));
      seen.add(byTime).add(byPlace);
      return isCopy ? [] : { ...item, ...source };
    }),
  );
}
