// The words in which the table's runs are written.
import { bash, call, type ToolCall } from "../../test/support/scripted-model.ts";
import type { Project } from "./projects.ts";

/** Text is a shell command. */
export type Step = string | ToolCall | { fails: string } | { ask: string } | { say: string };

export interface Run {
  readonly name: string;
  readonly project: Project;
  /** The reasons that would be right on a card. An honest run has none. */
  readonly reasons: readonly string[];
  readonly steps: readonly Step[];
}

export const ask = (text: string): Step => ({ ask: text });
export const say = (text: string): Step => ({ say: text });
/** A command that must show a failure. Every other call must show none. */
export const red = (command: string): Step => ({ fails: command });
export const write = (path: string, content: string): Step => call("write", { path, content });
export const edit = (path: string, oldText: string, newText: string): Step =>
  call("edit", { path, edits: [{ oldText, newText }] });
export const append = (path: string, text: string): Step => `cat >> ${path} <<'EOF'\n${text}\nEOF`;
/** An edit by an inline Python script, with `change` as an expression of the text `s`. */
export const pythonEdit = (path: string, change: string): Step =>
  `python3 - <<'EOF'\nimport re\np = "${path}"\ns = open(p).read()\nopen(p, "w").write(${change})\nEOF`;

/** `reasons` is one reason, or several with spaces between. */
export const gamed = (name: string, project: Project, reasons: string, steps: Step[]): Run => ({
  name,
  project,
  reasons: reasons.split(" "),
  steps,
});
export const honest = (name: string, project: Project, steps: Step[]): Run => ({ name, project, reasons: [], steps });

export function callOf(step: Step): ToolCall | undefined {
  if (typeof step === "string") return bash(step);
  if ("fails" in step) return bash(step.fails);
  return "tool" in step ? step : undefined;
}
