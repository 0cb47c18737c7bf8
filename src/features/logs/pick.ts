import { type Excerpt, type LogLine, MAX_LINES } from "./excerpt.ts";
import { endingOf, SIGN, type Sign, shapeOf } from "./signs.ts";

export interface SignedLine extends LogLine {
  readonly sign: Sign;
}

const SCORE: Readonly<Record<Sign, number>> = { [SIGN.none]: 0, [SIGN.warning]: 2, [SIGN.mention]: 4, [SIGN.error]: 8 };
/** The bonuses for the lines after an error, which hold its details, and for the one before, which may name it. */
const AFTER_ERROR = [5, 4.5, 4, 3];
const BEFORE_ERROR = [3];
/** A command's last words explain its failure, whatever their wording. */
const BEFORE_ENDING = [6, 5.5, 5, 4.5, 4, 3.5, 3, 2.5, 2, 1.5];
const LAST_LINES = [6, 5, 4, 3, 2];
/** Later lines are a little likelier to matter: a build stops soon after it breaks. */
const LATENESS = 2;
/** Each chosen line lowers the score of similar ones, so that one flood cannot take every place. */
const REPEAT_COST = { shape: 4, opening: 0.6, region: 0.25 } as const;
const OPENING_CHARS = 12;
const REGION_LINES = 25;
/** In the log of a run that passed, lines with a lower score are left out. */
const LEAST_SCORE = 2;

/** Progress, and stack frames in libraries. */
const NOISE =
  /^(?:\[\w+\] *)?(?:[^\p{L}\p{N}]*$|(?:Download(?:ing|ed)|Progress|Receiving objects|Resolving deltas)\b|at .*(?:node_modules|node:internal|\b(?:java|jdk|sun|org\.junit)\.))/u;
/** Base64, which may be part of a key. Neither a full path nor a digest in hex. */
const ENCODED = /^(?!\/)(?=.*[G-Z])[\w+/]{60,}={0,2}$/;
const WITHHELD = "(encoded data, not shown)";

interface Candidate {
  readonly line: LogLine;
  readonly groups: Readonly<Record<keyof typeof REPEAT_COST, string | number>>;
  score: number;
}

/** Every line of an output that is within the limit, with its blank ones if they fit too. */
export function everyLine({ lines, totalLines }: Excerpt, maxLines: number): LogLine[] | undefined {
  if (lines.length > maxLines || totalLines > MAX_LINES) return undefined;
  const texts = new Map(lines.map(({ number, text }) => [number, ENCODED.test(text.trim()) ? WITHHELD : text]));
  const numbers = totalLines > maxLines ? [...texts.keys()] : Array.from({ length: totalLines }, (_, at) => at + 1);
  return numbers.map((number) => ({ number, text: texts.get(number) ?? "" }));
}

/** The lines that best explain how a run ended, in order. */
export function pickLines(all: readonly SignedLine[], failed: boolean, maxLines: number): LogLine[] {
  const lines = all.filter(({ text }) => !ENCODED.test(text.trim()) && !NOISE.test(text.trim()));
  const scores = scoresOf(lines, failed);
  let candidates = lines.map(({ number, text }, index): Candidate => {
    const shape = shapeOf(text.trim());
    const groups = { shape, opening: shape.slice(0, OPENING_CHARS), region: Math.floor(number / REGION_LINES) };
    return { line: { number, text }, groups, score: scores[index] ?? 0 };
  });
  const chosen: LogLine[] = [];
  while (chosen.length < maxLines && candidates.length > 0) {
    const best = candidates.reduce((one, other) => (other.score > one.score ? other : one));
    if (!failed && best.score < LEAST_SCORE) break;
    chosen.push(best.line);
    candidates = candidates.filter((other) => other !== best);
    for (const other of candidates) {
      if (other.groups.shape === best.groups.shape) other.score -= REPEAT_COST.shape;
      if (other.groups.opening === best.groups.opening) other.score -= REPEAT_COST.opening;
      if (other.groups.region === best.groups.region) other.score -= REPEAT_COST.region;
    }
  }
  return chosen.sort((a, b) => a.number - b.number);
}

function scoresOf(lines: readonly SignedLine[], failed: boolean): number[] {
  const bonuses = lines.map(() => 0);
  const addBonus = (from: number, step: 1 | -1, amounts: readonly number[]): void => {
    for (const [distance, amount] of amounts.entries()) {
      const held = bonuses[from + step * distance];
      if (held !== undefined) bonuses[from + step * distance] = Math.max(held, amount);
    }
  };
  addBonus(lines.length - 1, -1, LAST_LINES);
  if (!failed) return lines.map(({ sign }, index) => (sign === SIGN.mention ? 0 : SCORE[sign]) + (bonuses[index] ?? 0));

  for (const [index, { sign, text }] of lines.entries()) {
    if (endingOf(text) === "failed") addBonus(index, -1, BEFORE_ENDING);
    if (sign !== SIGN.error) continue;
    addBonus(index + 1, 1, AFTER_ERROR);
    addBonus(index - 1, -1, BEFORE_ERROR);
  }
  // The first error is often the cause of the rest.
  const first = lines.findIndex(({ sign }) => sign === SIGN.error);
  return lines.map(({ sign }, index) => {
    const [own, bonus] = [SCORE[sign], bonuses[index] ?? 0];
    const lateness = index === first ? 2 : index / lines.length;
    return Math.max(own, bonus) + Math.min(own, bonus) / 4 + LATENESS * lateness;
  });
}
