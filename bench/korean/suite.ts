import { join } from "node:path";
import type { Option } from "../../src/judge/judge.ts";
import type { Judging } from "../judging.ts";
import { type Picker, pickerFor, readCases, readCatalogue } from "../selection.ts";
import type { Row } from "../table.ts";
import { readTrajectories } from "../trajectories.ts";
import { type Half, readKoreanEverydayRequests, readTwins, type Twin } from "./sets.ts";

/** `wrong` names another option than the one that fits; `needless` is a hint where none fits. */
type Hints = { right: number; wrong: number; needless: number };

const KOREAN_TO_ENGLISH_TARGET = 0.8;
const FALSE_HINT_TARGET = 0.02;
const UNRELATED_CATALOGUES = ["select-dotnet", "select-skillsbench"];

/** Gives counts and never a request, so that a run shows nothing of the held-out half's wording. */
export async function measureKorean(dataDir: string, judging: Judging, withHeldOut: boolean): Promise<Row[]> {
  const pick = pickerFor(judging);
  return [
    ...(await twinRows("tuning", pick)),
    ...(withHeldOut ? await twinRows("held-out", pick) : []),
    ...(await falseHintRows(dataDir, pick)),
  ];
}

async function twinRows(half: Half, pick: Picker): Promise<Row[]> {
  const twins = readTwins(half);
  const fitting = twins.filter(({ gold }) => gold.length > 0).length;
  const english = await countHints(twins, "english", pick);
  const korean = await countHints(twins, "korean", pick);
  const rowsOf = (language: string, { right, wrong, needless }: Hints): Row[] => [
    { measure: `${half}, ${language}: right hints`, value: `${right}/${fitting}` },
    { measure: `${half}, ${language}: wrong hints, another fits`, value: `${wrong}/${fitting}` },
    { measure: `${half}, ${language}: wrong hints, none fits`, value: `${needless}/${twins.length - fitting}` },
  ];
  const ratio = korean.right / english.right;
  return [
    ...rowsOf("English", english),
    ...rowsOf("Korean", korean),
    {
      measure: `${half}: right hints, Korean / English`,
      value: english.right === 0 ? "n/a" : ratio.toFixed(3),
      target: KOREAN_TO_ENGLISH_TARGET.toFixed(2),
      met: english.right > 0 && ratio >= KOREAN_TO_ENGLISH_TARGET,
    },
  ];
}

async function countHints(twins: Twin[], language: "english" | "korean", pick: Picker): Promise<Hints> {
  const hints = { right: 0, wrong: 0, needless: 0 };
  for (const twin of twins) {
    const { picked } = await pick(twin[language], twin.options);
    if (picked === undefined) continue;
    if (twin.gold.includes(picked)) hints.right++;
    else if (twin.gold.length > 0) hints.wrong++;
    else hints.needless++;
  }
  return hints;
}

async function falseHintRows(dataDir: string, pick: Picker): Promise<Row[]> {
  const sets = {
    "select-none": readCases(join(dataDir, "select-none")).map(({ request }) => request),
    "select-none in Korean": readKoreanEverydayRequests(),
    "traj-mini-swe": readTrajectories(dataDir, "traj-mini-swe").flatMap(({ request }) => request ?? []),
  };
  const rows: Row[] = [];
  for (const folder of UNRELATED_CATALOGUES) {
    const options = readCatalogue(join(dataDir, folder, "catalogue.jsonl"));
    for (const [title, requests] of Object.entries(sets)) {
      const hinted = await countHinted(requests, options, pick);
      const share = hinted / requests.length;
      rows.push({
        measure: `false hints: ${title}, offered ${folder}`,
        value: `${share.toFixed(3)} (${hinted}/${requests.length})`,
        target: `at most ${FALSE_HINT_TARGET}`,
        met: share <= FALSE_HINT_TARGET,
      });
    }
  }
  return rows;
}

async function countHinted(requests: string[], options: Option[], pick: Picker): Promise<number> {
  let hinted = 0;
  for (const request of requests) {
    if ((await pick(request, options)).picked !== undefined) hinted++;
  }
  return hinted;
}
