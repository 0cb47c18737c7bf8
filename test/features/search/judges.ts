import { execFileSync } from "node:child_process";
import type { JudgeHandler } from "../../support/judge-server.ts";

export const gitInit = (folder: string) => execFileSync("git", ["init", "-q", folder]);

/** For "retry upload", words put `banner.ts` first, although `backoff.ts` does the work. */
export const SOURCES = {
  "src/banner.ts": "export function retryUpload() {\n  return 'retry upload';\n}\n",
  "src/backoff.ts":
    "// Waits longer before each retry of an upload.\nexport function growDelay(ms) {\n  return ms * 2;\n}\n",
  "src/invoice.ts": "export function sumInvoice(lines) {\n  return lines.length;\n}\n",
};

/** Says yes to, and picks, whatever holds `mark`. It knows the control's answer, and speaks both dialects. */
export function knowing(mark: string): JudgeHandler {
  return ({ body }) => {
    const answers = Object.entries(body.questions).flatMap(([id, { type, instructions, criteria }]) => {
      if (id === "search_known" || /^search.*_fits$/.test(id)) return [[id, 0.95]];
      if (type === "noul") return [[id, instructions.includes(mark) ? 0.9 : 0.02]];
      const option = Object.entries(criteria).find((texts) => texts.join(" ").includes(mark));
      return option ? [[id, option[0]]] : [];
    });
    return { answers: Object.fromEntries(answers) };
  };
}

/** Answers without reading. */
export function blind(next: () => number): JudgeHandler {
  return ({ body }) => {
    const answers = Object.entries(body.questions).map(([id, { type, criteria }]) => {
      const labels = Object.keys(criteria);
      return [id, type === "noul" ? next() : labels[Math.floor(next() * (labels.length - 1))]];
    });
    return { answers: Object.fromEntries(answers) };
  };
}

export function seeded(seed: number): () => number {
  let state = seed;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}
