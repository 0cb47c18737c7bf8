// The fake's tools. No name or field is pi's, so a feature that assumes one fails.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, resolve } from "node:path";
import { text as textOf } from "node:stream/consumers";
import type { Outcome } from "../../../src/evidence/call.ts";
import type { Vocabulary } from "../../../src/evidence/vocabulary.ts";
import { signalGroup } from "../../../src/lib/child-process.ts";
import { WINDOWS } from "../../../src/lib/surroundings.ts";
import { call, type ToolCall } from "../scripted-model.ts";

export const FAKE_VOCABULARY: Vocabulary = {
  tools: [
    { names: ["view"], kind: "read", isEveryday: true, lines: { first: "start", count: "length" } },
    { names: ["save"], kind: "edit", isEveryday: true },
    { names: ["swap"], kind: "edit", isEveryday: true, onlyUpdates: true },
    { names: ["terminal"], kind: "shell", isEveryday: true },
    { names: ["sequence"], kind: "script", isEveryday: true },
  ],
  fields: {
    paths: ["target"],
    command: ["line"],
    code: ["steps"],
    content: ["body"],
    replacement: { before: "was", after: "now" },
  },
  addedLines: /^<exit \d+>$/,
};

export const read = (target: string, lines?: { start: number; length: number }): ToolCall =>
  call("view", { target, ...lines });
export const write = (target: string, body: string): ToolCall => call("save", { target, body });
export const replace = (target: string, was: string, now: string): ToolCall => call("swap", { target, was, now });
export const shell = (line: string): ToolCall => call("terminal", { line });
/** A script that makes these calls and prints their results. It succeeds whatever becomes of them. */
export const script = (...calls: ToolCall[]): ToolCall => call("sequence", { steps: JSON.stringify(calls) });

export interface ToolContext {
  cwd: string;
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
  progress(text: string): void;
  callNested(call: ToolCall, index: number): Promise<Outcome>;
}

export interface FakeTool {
  description: string;
  /** A text is a success, and a throw a failure. */
  run(input: Record<string, never>, context: ToolContext): Promise<Outcome | string> | string;
}

export const BUILT_IN_TOOLS: Record<string, FakeTool> = {
  view: {
    description: "Show a file",
    async run({ target, start = 1, length = Number.POSITIVE_INFINITY }, { cwd }) {
      const lines = (await readFile(resolve(cwd, target), "utf8")).split("\n");
      return { status: "ok", text: lines.slice(start - 1, start - 1 + length).join("\n"), isFileText: true };
    },
  },
  save: {
    description: "Create or overwrite a file",
    async run({ target, body }, { cwd }) {
      await mkdir(dirname(resolve(cwd, target)), { recursive: true });
      await writeFile(resolve(cwd, target), body);
      return `Saved ${target}`;
    },
  },
  swap: {
    description: "Replace a text in a file",
    async run({ target, was, now }, { cwd }) {
      const text = await readFile(resolve(cwd, target), "utf8");
      if (!text.includes(was)) return { status: "failed", text: `${target} lacks that`, failure: "edit-mismatch" };
      await writeFile(
        resolve(cwd, target),
        text.replace(was, () => now),
      );
      return `Changed ${target}`;
    },
  },
  terminal: {
    description: "Run a shell command",
    async run({ line }, { cwd, env, signal }) {
      const stdio = ["ignore", "pipe", "ignore"] as const;
      const child = spawn("bash", ["-c", `exec 2>&1\n${line}`], { cwd, env, stdio: [...stdio], detached: !WINDOWS });
      const stop = () => signalGroup({ child }, "SIGKILL");
      signal.addEventListener("abort", stop);
      child.on("exit", () => signal.removeEventListener("abort", stop));
      const [text, [exitCode]] = await Promise.all([textOf(child.stdout), once(child, "close")]);
      if (exitCode === 0) return { status: "ok", text, exitCode };
      if (exitCode === null || signal.aborted) return { status: "failed", text: `${text}\nCommand aborted` };
      const trailer = `\n<exit ${exitCode}>`;
      return { status: "failed", text: text + trailer, exitCode, trailer };
    },
  },
  sequence: {
    description: "Call other tools in turn",
    async run({ steps }, { callNested }) {
      const texts = [];
      for (const [index, step] of JSON.parse(steps).entries()) texts.push((await callNested(step, index)).text);
      return texts.join("\n");
    },
  },
};
