import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { linesInContext } from "../src/adapters/vscode/model/lines.ts";
import { Project } from "../src/adapters/vscode/model/project.ts";
import { rowsOf, type Row as TreeRow } from "../src/adapters/vscode/model/tree.ts";
import { findFolder } from "../src/config/contexty/folder.ts";
import { partText } from "../src/features/pins/files/parts.ts";
import { SessionFiles } from "../src/features/pins/files/session-files.ts";
import { median, type Row } from "./table.ts";

const PARTS = 10_000;
const FILES = 2500;
const SESSIONS = 100;
const SAMPLES = 21;

async function timedRow(measure: string, budgetMs: number, work: () => unknown): Promise<Row> {
  const times: number[] = [];
  while (times.length < SAMPLES) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  const time = median(times);
  return { measure, value: `${time.toFixed(1)} ms`, target: `${budgetMs} ms`, met: time < budgetMs };
}

const opened = (rows: TreeRow[]): TreeRow[] => rows.flatMap((row) => [row, ...opened(row.children?.() ?? [])]);

/** The editor extension's own work, without the editor's drawing. */
export async function measureEditor(): Promise<Row[]> {
  const cwd = realpathSync(mkdtempSync(join(tmpdir(), "jev-bench-")));
  try {
    const folder = await findFolder({ cwd, home: cwd });
    const pathOf = (at: number): string => join(cwd, `src/${at % 50}/${at % FILES}.ts`);
    const read = { tool: "read", standing: "held", tokens: 400, title: "read", preview: "x".repeat(200) } as const;
    const parts = Array.from({ length: PARTS }, (_, at) =>
      partText({ ...read, id: `p${at}`, path: pathOf(at), lines: { from: at + 1, to: at + 40 } }, "large"),
    );
    for (let at = 1; at < SESSIONS; at++) await new SessionFiles(folder, `s${at}`).writeExport([], "Earlier");
    await new SessionFiles(folder, "large").writeExport(parts, "Large");
    const project = new Project(folder);
    project.chosen = "large";
    const top = (): TreeRow[] => rowsOf(project.shown?.parts ?? [], folder.place);
    return [
      await timedRow("reading an export of 10,000 parts", 500, () => project.refresh(true)),
      await timedRow("its tree, with every row opened", 200, () => opened(top())),
      await timedRow("one file's highlight", 5, () => linesInContext(project.partsOf(pathOf(0)), PARTS)),
      await timedRow("a look for changes, with 100 sessions", 5, () => project.refresh()),
    ];
  } finally {
    rmSync(cwd, { recursive: true });
  }
}
