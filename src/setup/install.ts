import { join } from "node:path";
import { type Provider, ROUTER_SPELLING, type RouterSpelling } from "../config/providers.ts";
import { ROUTING_FILE } from "../config/routing-file.ts";
import { reviewProject } from "../features/settings/review-project.ts";
import { isRecord } from "../lib/files/parse.ts";
import { updateFile } from "../lib/files/write.ts";
import { errorMessage } from "../lib/text/error.ts";
import { json } from "./formats/json.ts";

export interface SetupMessages {
  readonly lines: readonly string[];
  readonly warnings: readonly string[];
}

interface InstallRequest {
  readonly project: string;
  readonly home: string;
  readonly provider?: Provider;
  /** Start again from the defaults, after a backup. */
  readonly force?: boolean;
}

/** Kept out of Git: cases hold the user's requests, and snippets hold this machine's paths. */
const IGNORED = "replay/\nadapters/\n*.bak.*\n";

export async function ignoreLocalFiles(project: string): Promise<void> {
  await updateFile(join(project, ".jev", ".gitignore"), (current) => current ?? IGNORED);
}

function newConfig(provider: RouterSpelling = "demo"): string {
  const features = { supervision: false, browser_fast_path: false, context_filter: false };
  const config = { schema_version: 1, provider, replay_cases: ".jev/replay/cases.jsonl", features };
  return `${JSON.stringify(config, null, 2)}\n`;
}

function withProvider(text: string, provider: RouterSpelling | undefined): string {
  const config = json.parse(text);
  if (config === undefined && text.trim() === "") return newConfig(provider);
  if (config !== undefined && !isRecord(config)) throw new Error("it should hold keys and values");
  return provider === undefined || config?.provider === provider ? text : json.set(text, ["provider"], provider);
}

/** Gives a project its `.jev` folder. It asks nothing, and a second run changes nothing. */
export async function installRouter({
  project,
  home,
  provider,
  force = false,
}: InstallRequest): Promise<SetupMessages> {
  const file = ROUTING_FILE.fileIn(project);
  let result = "";
  const change = (current: string | undefined): string => {
    const next = withProvider(force ? "" : (current ?? ""), provider && ROUTER_SPELLING[provider]);
    if (current === undefined) result = `Created ${file}.`;
    else if (next === current) result = `Kept ${file} as it is.`;
    else result = force ? `Reset ${file}; the old one is beside it, as .bak.<time>.` : `Updated ${file}.`;
    return next;
  };
  await updateFile(file, change, { backup: force }).catch((error: unknown) => {
    throw new Error(`${file} was not changed: ${errorMessage(error)}. Mend that, or start afresh with --force.`);
  });
  await ignoreLocalFiles(project);

  const review = await reviewProject({ cwd: project, home });
  return {
    lines: [result, "Next: `jev add HARNESS`, then `jev doctor`."],
    warnings:
      review?.consented === false ? [`Ignored until you confirm with \`jev trust\`: ${review.lines.join(", ")}.`] : [],
  };
}
