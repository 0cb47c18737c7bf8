import { pluginInstallation } from "../../adapters/pi/install/check.ts";
import { loadRouting } from "../../config/routing.ts";
import type { Report } from "../../features/settings/doctor-report.ts";
import { errorMessage } from "../../lib/text/error.ts";
import { oneLine } from "../../lib/text/terminal.ts";
import { type Check, type Finding, fault, type Patient } from "./check.ts";
import { handshake } from "./handshake.ts";
import { layerKey, pluginKey } from "./key-checks.ts";
import { liveJudge } from "./live-check.ts";
import { harnessChecks } from "./mcp-client-checks.ts";
import { presets } from "./presets-check.ts";
import { layerConfig, pluginConfig, replayCases, trust } from "./settings-checks.ts";

/** In the order of the report. A feature that can be set up wrongly adds its check here. */
const CHECKS: readonly Check[] = [
  pluginInstallation,
  pluginConfig,
  pluginKey,
  liveJudge,
  trust,
  presets,
  layerConfig,
  layerKey,
  replayCases,
  handshake,
  ...harnessChecks,
];

async function rowsOf({ name, run }: Check, patient: Patient): Promise<Report["checks"]> {
  const findings = await run(patient).catch((error: unknown) => [
    fault(`could not be checked: ${errorMessage(error)}`, "Remove that cause, and run `jev doctor` again."),
  ]);
  return rowsFor(name, findings);
}

/** Safe to print. */
export function rowsFor(name: string, findings: readonly Finding[]): Report["checks"] {
  return findings.map((finding) => ({
    name,
    status: finding.status,
    detail: oneLine(finding.detail),
    ...(finding.status === "ok" ? {} : { mend: oneLine(finding.mend) }),
  }));
}

/** Writes nothing and contacts no judge unless `live`. The report is safe to print. */
export async function diagnose(subject: Omit<Patient, "routing">): Promise<Report> {
  const patient = { ...subject, routing: await loadRouting(subject) };
  const checks = (await Promise.all(CHECKS.map((check) => rowsOf(check, patient)))).flat();
  return { ok: checks.every(({ status }) => status !== "error"), project: subject.cwd, checks };
}
