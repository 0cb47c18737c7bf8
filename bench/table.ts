export type Row = { measure: string; value: string; baseline?: string; target?: string; met?: boolean };

const HEADER = ["Measure", "Value", "Baseline", "Target", ""];

/** The value below which this share of them lies. */
export function quantile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length * share)] ?? Number.NaN;
}

export const median = (values: readonly number[]): number => quantile(values, 0.5);

export function printTable(title: string, rows: readonly Row[]): void {
  const lines = [HEADER, ...rows.map(cellsOf)];
  const widths = HEADER.map((_, column) => Math.max(...lines.map((cells) => cells[column]?.length ?? 0)));
  const aligned = lines.map((cells) => cells.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  "));
  console.log(["", title, ...aligned.map((line) => `  ${line.trimEnd()}`)].join("\n"));
}

function cellsOf({ measure, value, baseline = "", target = "", met }: Row): string[] {
  const verdict = met ? "met" : "MISSED";
  return [measure, value, baseline, target, met === undefined ? "" : verdict];
}
