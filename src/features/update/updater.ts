import { join } from "node:path";
import * as z from "zod";
import { runProgram } from "../../lib/child-process.ts";
import { parseAs } from "../../lib/files/parse.ts";
import { readSmallFile } from "../../lib/files/read.ts";
import { PACKAGE_NAME } from "../../lib/package.ts";
import type { Env } from "../../lib/surroundings.ts";
import type { InstalledCopy } from "../../runtime/harness.ts";
import { Schedule } from "./schedule.ts";

export const UPDATE_ENTRY = "jev:update";

/** Nobody waits for either, so both leave room for a slow proxy. */
const CHECK_LIMIT_MS = 20_000;
const INSTALL_LIMIT_MS = 120_000;

/** Plain x.y.z: no prerelease is offered, and no other text of a registry's reaches the screen. */
const release = z.string().regex(/^(0|[1-9]\d{0,8})(\.(0|[1-9]\d{0,8})){2}$/);
/** Some versions of npm print a list of one. */
const viewed = z.union([release, z.tuple([release]).transform(([version]) => version)]);

export const updateSchema = z.discriminatedUnion("status", [
  z.object({ status: z.literal("current"), current: z.string() }),
  z.object({ status: z.literal("update"), current: z.string(), available: release }),
]);
type Update = z.output<typeof updateSchema>;

const manifestSchema = z.object({ version: z.string() });

export async function versionIn(folder: string): Promise<string | undefined> {
  return parseAs(manifestSchema, await readSmallFile(join(folder, "package.json")))?.version;
}

/** Loaded on demand: semver compiles its patterns as it loads, which the harness's start would wait for. */
async function isNewer(version: string, than: string): Promise<boolean> {
  return (await import("./versions.ts")).isNewer(version, than);
}

export class Updater {
  readonly #copy: InstalledCopy;
  readonly #schedule: Schedule;
  /** Commands run in the home folder, where no project's `.npmrc` or harness settings apply. */
  readonly #where: { readonly cwd: string; readonly env: Env };

  constructor(copy: InstalledCopy, home: string, env: Env) {
    this.#copy = copy;
    this.#schedule = new Schedule(home);
    // npm would otherwise ask about its own version too.
    this.#where = { cwd: home, env: { ...env, npm_config_update_notifier: "false" } };
  }

  /** Asks the registry if nobody has today. Until tomorrow, a newer release is remembered. Undefined means no news. */
  async check(): Promise<Update | undefined> {
    const current = this.#copy.version;
    const asked = (await this.#schedule.claim("check")) ? await this.#ask() : undefined;
    const available = asked ?? release.safeParse(await this.#schedule.latest()).data;
    if (available !== undefined && (await isNewer(available, current))) return { status: "update", current, available };
    return asked === undefined ? undefined : { status: "current", current };
  }

  /** Has the harness update the copy, unless that was tried today or the copy is a project's. */
  async install(command: readonly string[]): Promise<"installed" | "failed" | "skipped"> {
    const { folder, scope, version } = this.#copy;
    if (scope === "project" || !(await this.#schedule.claim("install"))) return "skipped";
    const job = { ...this.#where, limitMs: INSTALL_LIMIT_MS, background: true, output: "ignore" } as const;
    const succeeded = (await runProgram(command, job)).code === 0;
    // Harnesses report success even when npm left the old version in place.
    return succeeded && (await isNewer((await versionIn(folder)) ?? version, version)) ? "installed" : "failed";
  }

  async #ask(): Promise<string | undefined> {
    const command = [...this.#copy.npm, "view", `${PACKAGE_NAME}@latest`, "version", "--json"];
    // If the harness quits first, nothing is left to stop npm, so it must give up by itself.
    const limits = { npm_config_fetch_retries: "0", npm_config_fetch_timeout: String(CHECK_LIMIT_MS) };
    const { cwd, env } = this.#where;
    const job = { cwd, env: { ...env, ...limits }, limitMs: CHECK_LIMIT_MS, background: true };
    const { code, stdout } = await runProgram(command, job);
    const latest = code === 0 ? parseAs(viewed, stdout) : undefined;
    if (latest !== undefined) await this.#schedule.remember(latest);
    return latest;
  }
}
