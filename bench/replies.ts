// Checks the reply parsers against recorded provider replies: tsx bench/replies.ts FOLDER
// Each file is {status, body}, and its name says what it is.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { classify } from "../src/judge/faults.ts";
import type { FaultKind } from "../src/judge/judge.ts";
import { parseReply, readChoice, readNoul, readScore } from "../src/judge/reply.ts";

/** Jev rounds both the probabilities and the figures that it derives from them. */
const TOLERANCE = 0.02;
const EXPECTED_FAULTS: readonly [RegExp, FaultKind][] = [
  [/-key/, "key"],
  [/credit/, "credit"],
  [/max-tokens/, "too-large"],
  [/-(400|422)-/, "rejected"],
];

const recording = z.object({ status: z.number(), body: z.unknown() });
const stated = z.object({
  type: z.string(),
  score: z.number().default(Number.NaN),
  confidence: z.number().default(Number.NaN),
  probabilities: z.record(z.string(), z.number()).default({}),
});

function agrees(answer: unknown, fromJev: boolean): boolean {
  const { type, score, confidence, probabilities } = stated.parse(answer);
  const labels = Object.keys(probabilities);
  const near = (ours: number, theirs: number): boolean => Math.abs(ours - theirs) <= TOLERANCE;
  if (type === "noul") return readNoul(answer) !== undefined;
  const read = type === "choice" ? readChoice(answer, labels) : readScore(answer, labels.length);
  if (!read || !("confidence" in read) || ("score" in read && !near(read.score, score))) return false;
  // Other servers define confidence differently.
  return !fromJev || near(read.confidence, confidence);
}

function passes(folder: string, file: string): boolean {
  const { status, body } = recording.parse(JSON.parse(readFileSync(join(folder, file), "utf8")));
  if (status !== 200)
    return classify(status, JSON.stringify(body)) === EXPECTED_FAULTS.find(([name]) => name.test(file))?.[1];
  const reply = parseReply(body);
  if (!reply?.usage || !reply.model) return false;
  return Object.values(reply.answers).every((answer) => agrees(answer, file.startsWith("jev-")));
}

const folder = process.argv[2];
if (!folder) {
  console.error("Usage: tsx bench/replies.ts FOLDER");
  process.exit(2);
}
const files = readdirSync(folder).filter((file) => file.endsWith(".json"));
const failures = files.filter((file) => !passes(folder, file));
for (const file of failures) console.log(`FAIL ${file}`);
console.log(`${files.length - failures.length} of ${files.length} replies read as expected`);
process.exitCode = files.length > 0 && failures.length === 0 ? 0 : 1;
