import { runProgram } from "../../lib/child-process.ts";
import { parseAs } from "../../lib/files/parse.ts";
import { ownCommand, PACKAGE_FOLDER } from "../../lib/package.ts";
import type { Env } from "../../lib/surroundings.ts";
import type { Feature } from "../../runtime/feature.ts";
import type { Session } from "../../runtime/session.ts";
import { type Report, reportLines, reportSchema } from "./doctor-report.ts";

/** Outlasts the handshake's own limits. */
const TIMEOUT_MS = 30_000;

/** In a process of its own, so that the extension need not load an MCP client and three parsers. */
async function runDoctor(cwd: string, env: Env): Promise<Report> {
  const words = [...ownCommand(env), "doctor", "--json"];
  const { error, stdout, stderr } = await runProgram(words, { cwd, env, limitMs: TIMEOUT_MS });
  const report = parseAs(reportSchema, stdout);
  if (report) return report;
  const reason = error?.message ?? (stderr.trim() || "no report");
  throw new Error(`The checks did not run (${reason}). JEV_NODE can name Node 20 or later.`);
}

async function showDiagnosis({ harness }: Session): Promise<string[]> {
  const report = await runDoctor(harness.place.cwd, harness.env);
  // Two things that only a session knows.
  const loaded = { name: "plugin", status: "ok", detail: `running from ${PACKAGE_FOLDER}` } as const;
  const hostTrust = harness.isProjectTrusted()
    ? ({ name: "host_trust", status: "ok", detail: "the host trusts this project" } as const)
    : ({
        name: "host_trust",
        status: "warning",
        detail: "the host does not trust this project, so only its denials and redactions apply",
        mend: "Trust the project in the host, or move its settings to ~/.omo/jev-plugin.jsonc.",
      } as const);
  const others = report.checks.filter(({ name, status }) => name !== "plugin" || status === "error");
  return reportLines({ ...report, checks: [loaded, hostTrust, ...others] });
}

export const doctor: Feature<Session> = {
  start: (session) => session,
  commands: {
    doctor: { group: "setup", about: "check the setup, and say how to mend each fault", run: showDiagnosis },
  },
};
