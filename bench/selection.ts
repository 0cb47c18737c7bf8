import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { skillQuestion } from "../src/advisors/skills.ts";
import type { Option } from "../src/judge/judge.ts";
import { localJudge } from "../src/judge/local.ts";
import { acceptedPick } from "../src/judge/pick.ts";
import { type Bm25Index, indexDocuments, scoreDocuments } from "../src/lib/lexical/bm25.ts";
import { readJsonLines } from "./data.ts";
import type { Judging } from "./judging.ts";
import type { Row } from "./table.ts";

/** `top` is the best-ranked option; `picked` is undefined when the judge abstains. */
type Selection = { top: string | undefined; picked: string | undefined };
export type Picker = (request: string, options: Option[]) => Promise<Selection>;
type Outcome = { kind: string; fits: boolean; topRight: boolean; picked: boolean; pickRight: boolean };
type Share = { right: number; total: number };

const POOLED_SETS = [
  { title: "MetaTool", folder: "select-metatool", kind: "fit", target: 0.56 },
  { title: "dotnet", folder: "select-dotnet", kind: "fit", target: 0.7 },
  { title: "SkillsBench", folder: "select-skillsbench", kind: "fit", target: 0.85 },
  { title: "BFCL", folder: "select-bfcl", kind: "live_multiple", target: 0.85 },
];
const LIVE_MCP = { title: "LiveMCP", folder: "select-livemcp", kind: "fit", target: undefined };
const PRECISION_TARGET = 0.8;
const COVERAGE_TARGET = 0.3;

const optionSchema = z.object({ name: z.string(), description: z.string() });
const caseSchema = z.object({
  kind: z.string(),
  request: z.string(),
  gold: z.array(z.string()),
  candidates: z.array(z.string()).optional(),
  exclude: z.array(z.string()).optional(),
  catalogue: z.array(optionSchema).optional(),
});
type Case = z.infer<typeof caseSchema> & { options: Option[] };

/** Measures the judge beside plain BM25. The pooled rows count every kind of case in the four sets. */
export async function measureSelection(dataDir: string, judging: Judging): Promise<Row[]> {
  const pick = pickerFor(judging);
  const rows: Row[] = [];
  const pooled = { ours: [] as Outcome[], plain: [] as Outcome[] };
  for (const set of [...POOLED_SETS, LIVE_MCP]) {
    const cases = readCases(join(dataDir, set.folder));
    const ours = await run(cases, pick);
    const plain = await run(cases, pickByPlainBm25);
    rows.push(row(`top-1: ${set.title} ${set.kind}`, top1(ours, set.kind), top1(plain, set.kind), set.target));
    if (set === LIVE_MCP) {
      rows.push(row("LiveMCP: right picks / picks", precision(ours), precision(plain)));
    } else {
      pooled.ours.push(...ours);
      pooled.plain.push(...plain);
    }
  }
  return [
    ...rows,
    row("four sets: right picks / picks", precision(pooled.ours), precision(pooled.plain), PRECISION_TARGET),
    row("four sets: right picks / fit cases", coverage(pooled.ours), coverage(pooled.plain), COVERAGE_TARGET),
  ];
}

/** Asks the skill advisor's own question, and abstains by its rule. */
export function pickerFor({ judge, config }: Judging): Picker {
  return async (request, options) => {
    const questions = { skill: skillQuestion(request, options) };
    const judgment = await (judge ?? localJudge).ask({ request }, questions, new AbortController().signal);
    if (judgment.kind !== "answered") throw new Error(judgment.fault.message);
    const { skill } = judgment.answers;
    const top = skill && "ranked" in skill ? skill.ranked[0]?.name : undefined;
    return { top, picked: acceptedPick(skill, config.thresholds).name };
  };
}

const plainIndexes = new WeakMap<Option[], Bm25Index>();

/** The baseline: no stemming, stop words or name weight, and it abstains only when no word matches. */
async function pickByPlainBm25(request: string, options: Option[]): Promise<Selection> {
  const index =
    plainIndexes.get(options) ??
    indexDocuments(options.map(({ name, description }) => plainWords(`${name} ${description}`)));
  plainIndexes.set(options, index);
  const scores = scoreDocuments(index, new Map(plainWords(request).map((word) => [word, 1])));
  const best = Math.max(...scores);
  const top = options[scores.indexOf(best)]?.name;
  return { top, picked: best > 0 ? top : undefined };
}

function plainWords(text: string): string[] {
  return (
    text
      .replace(/([a-z0-9])([A-Z])/g, "$1 $2")
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? []
  );
}

export function readCatalogue(path: string): Option[] {
  return readJsonLines(path, optionSchema);
}

export function readCases(folder: string): Case[] {
  const cataloguePath = join(folder, "catalogue.jsonl");
  const shared = existsSync(cataloguePath) ? readCatalogue(cataloguePath) : [];
  return readJsonLines(join(folder, "cases.jsonl"), caseSchema).map((entry) => {
    const { catalogue = shared, candidates, exclude } = entry;
    const isOffered = ({ name }: Option): boolean => (candidates?.includes(name) ?? true) && !exclude?.includes(name);
    return { ...entry, options: candidates || exclude ? catalogue.filter(isOffered) : catalogue };
  });
}

async function run(cases: Case[], pick: Picker): Promise<Outcome[]> {
  const outcomes: Outcome[] = [];
  for (const { kind, request, options, gold } of cases) {
    const { top, picked } = await pick(request, options);
    outcomes.push({
      kind,
      fits: gold.length > 0,
      topRight: top !== undefined && gold.includes(top),
      picked: picked !== undefined,
      pickRight: picked !== undefined && gold.includes(picked),
    });
  }
  return outcomes;
}

function top1(outcomes: Outcome[], kind: string): Share {
  const ofKind = outcomes.filter((outcome) => outcome.kind === kind);
  return { right: count(ofKind, "topRight"), total: ofKind.length };
}

function precision(outcomes: Outcome[]): Share {
  return { right: count(outcomes, "pickRight"), total: count(outcomes, "picked") };
}

function coverage(outcomes: Outcome[]): Share {
  return { right: count(outcomes, "pickRight"), total: count(outcomes, "fits") };
}

function count(outcomes: Outcome[], flag: Exclude<keyof Outcome, "kind">): number {
  return outcomes.filter((outcome) => outcome[flag]).length;
}

function row(measure: string, ours: Share, plain: Share, target?: number): Row {
  const measured = { measure, value: `${ratio(ours)} (${ours.right}/${ours.total})`, baseline: ratio(plain) };
  return target === undefined
    ? measured
    : { ...measured, target: target.toFixed(2), met: ours.right / ours.total >= target };
}

function ratio({ right, total }: Share): string {
  return total === 0 ? "n/a" : (right / total).toFixed(3);
}
