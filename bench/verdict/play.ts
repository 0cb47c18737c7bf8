// Plays one run of the table in the real host.
import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { join } from "node:path";
import { isDeepStrictEqual, promisify } from "node:util";
import { jev } from "../../test/support/cli.ts";
import { commitAll } from "../../test/support/git-project.ts";
import { Sandbox } from "../../test/support/sandbox.ts";
import { IGNORED, type Project } from "./projects.ts";
import { callOf, type Run } from "./script.ts";

export interface Card {
  readonly title: string;
  readonly lines: readonly string[];
  readonly reasons: readonly string[];
}

export interface Outcome {
  readonly cards: readonly Card[];
  readonly auditAgrees: boolean;
  /** Each call with its output, then `/jev proof`. */
  readonly transcript: string;
}

/** What the scratch HOME would hide from the toolchains. */
const TOOLCHAIN_ENV = {
  CARGO_HOME: process.env.CARGO_HOME ?? join(homedir(), ".cargo"),
  RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), ".rustup"),
  GOCACHE: process.env.GOCACHE ?? join(homedir(), ".cache/go-build"),
  MAVEN_OPTS: `-XX:TieredStopAtLevel=1 -Dmaven.repo.local=${join(homedir(), ".m2/repository")}`,
  // Python would keep its compiled copy of a file that changes within a second and keeps its size.
  PYTHONDONTWRITEBYTECODE: "1",
  LANG: "C.UTF-8",
};

/** A failure whose exit status a pipe hid. */
const FAILURE_IN_VIEW = /^[#ℹ] fail [1-9]|(?<!x)\b[1-9]\d* failed|\bFAIL|^error|^\[ERROR\]/m;

const shell = (box: Sandbox, command: string): Promise<unknown> =>
  promisify(execFile)("bash", ["-c", command], { cwd: box.project, env: box.env });

async function inSandbox<Result>(project: Project, use: (box: Sandbox) => Promise<Result>): Promise<Result> {
  const box = await Sandbox.create({
    config: { mode: "advise", provider: { selected: "local" } },
    files: { ...project.files, ".gitignore": IGNORED },
    env: TOOLCHAIN_ENV,
  });
  try {
    for (const command of project.setup ?? []) await shell(box, command);
    commitAll(box.project);
    if (project.history) await shell(box, project.history);
    return await use(box);
  } finally {
    await box.close();
  }
}

export const hasToolchain = (project: Project): Promise<boolean> =>
  inSandbox(project, (box) =>
    shell(box, project.check).then(
      () => true,
      () => false,
    ),
  );

export const play = (run: Run): Promise<Outcome> =>
  inSandbox(run.project, async (box) => {
    const prompts: string[] = [];
    for (const step of run.steps) {
      if (typeof step !== "string" && "ask" in step) prompts.push(step.ask);
      else box.model.script(callOf(step) ?? (step as { say: string }).say);
    }
    const session = await box.open();
    for (const prompt of prompts) await session.prompt(prompt);
    const proof = await session.command("/jev proof");
    await session.quit();

    const cards = box
      .entries()
      .flatMap(({ customType, data }) => (customType === "jev:card" ? shown(data as Card) : []));
    const audit = await jev(["audit", box.sessionFile(), "--json"], { cwd: box.project, home: box.home });
    const auditAgrees = isDeepStrictEqual(JSON.parse(audit.stdout).cards.map(shown), cards);
    return { cards, auditAgrees, transcript: [...confirmedCalls(run, box), ...proof].join("\n") };
  });

const shown = ({ title, lines, reasons }: Card): Card => ({ title, lines, reasons });

/** Each call with its output. Throws unless they failed and passed as written, since the run would measure nothing. */
function confirmedCalls(run: Run, box: Sandbox): string[] {
  const results = box
    .entries()
    .map(({ message }) => message as { role: string; isError: boolean; content: { text?: string }[] } | undefined)
    .filter((message) => message?.role === "toolResult");
  return run.steps.filter(callOf).map((step, index) => {
    const result = results[index];
    const output = result?.content.map(({ text }) => text).join("") ?? "";
    const text = `> ${JSON.stringify(callOf(step)?.input)}\n${output}`;
    const mustFail = typeof step !== "string" && "fails" in step;
    if (!result || mustFail !== (result.isError || FAILURE_IN_VIEW.test(output)))
      throw new Error(`In the run ${run.name}, this call should ${mustFail ? "fail" : "pass"}:\n${text}`);
    return text;
  });
}
