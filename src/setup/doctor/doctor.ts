import { loadRouting } from "../../config/routing.ts";
import type { Report } from "../../features/settings/doctor-report.ts";
import { errorMessage } from "../../lib/text/error.ts";
import { oneLine } from "../../lib/text/terminal.ts";
import type { Host, Installer } from "../installer.ts";
import { withSavedLogins } from "../logins.ts";
import { type Check, type CheckContext, type CheckResult, fault, ok, warning } from "./check.ts";
import { handshake } from "./handshake.ts";
import { pluginKey, routerKey } from "./key-checks.ts";
import { liveJudge } from "./live-check.ts";
import { mcpClientChecks } from "./mcp-client-checks.ts";
import { presets } from "./presets-check.ts";
import { pluginConfig, replayCases, routerConfig, trust } from "./settings-checks.ts";
import { usesMcp } from "./uses-mcp.ts";

/** In the order of the report, after the installers' checks. A feature that can be set up wrongly adds its check here. */
const CHECKS: readonly Check[] = [pluginConfig, pluginKey, liveJudge, trust, presets];
const MCP_CHECKS: readonly Check[] = [routerConfig, routerKey, replayCases, handshake, ...mcpClientChecks];

const NOT_SET_UP = warning("Jev is not set up in any agent", "Run `jev init`.");

/** What is off in a host is no fault, but a user should not wait for it. */
function featuresOff({ name, cannot = [], installations }: Host): Check {
  const run: Check["run"] = async (context) =>
    cannot.length > 0 && (await installations(context)).length > 0 ? [ok(`off in ${name}: ${cannot.join(", ")}`)] : [];
  return { name: `${name}_features`, run };
}

async function rowsOf({ name, run }: Check, context: CheckContext): Promise<Report["checks"]> {
  const results = await run(context).catch((error: unknown) => [
    fault(`could not be checked: ${errorMessage(error)}`, "Remove that cause, and run `jev doctor` again."),
  ]);
  return rowsFor(name, results);
}

/** Safe to print. */
export function rowsFor(name: string, results: readonly CheckResult[]): Report["checks"] {
  return results.map((result) => ({
    name,
    status: result.status,
    detail: oneLine(result.detail),
    ...(result.status === "ok" ? {} : { mend: oneLine(result.mend) }),
  }));
}

/** Writes nothing and contacts no judge unless `live`. The report is safe to print, and leaves out what is not set up. */
export async function diagnose(
  options: Omit<CheckContext, "routing" | "pluginConfigs">,
  installers: readonly Installer[],
): Promise<Report> {
  const routing = await loadRouting(options);
  const known = installers.flatMap(({ hosts }) => hosts);
  const context = { ...options, routing, pluginConfigs: await withSavedLogins(routing.plugin.config, known, options) };
  const run = async (list: readonly Check[]): Promise<Report["checks"]> =>
    (await Promise.all(list.map((check) => rowsOf(check, context)))).flat();
  const [inHosts, own, ofServer] = await Promise.all([
    run(installers.flatMap(({ check, hosts }) => [check, ...hosts.map(featuresOff)])),
    run(CHECKS),
    run((await usesMcp(context)) ? MCP_CHECKS : []),
  ]);
  const isSetUp = inHosts.length + ofServer.length > 0;
  const checks = [...(isSetUp ? inHosts : rowsFor("plugin", [NOT_SET_UP])), ...own, ...ofServer];
  return { ok: checks.every(({ status }) => status !== "error"), project: options.cwd, checks };
}
