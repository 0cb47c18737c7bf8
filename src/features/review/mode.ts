import { configFileIn } from "../../config/global.ts";
import { loadConfig } from "../../config/load.ts";
import type { Config } from "../../config/schema.ts";
import { lineAt, parseJsonc } from "../../lib/files/jsonc.ts";
import { setValue } from "../../lib/files/jsonc-edit.ts";
import { updateFile } from "../../lib/files/write.ts";
import { errorMessage } from "../../lib/text/error.ts";
import type { Session } from "../../runtime/session.ts";
import { hasJudge } from "./reviewers.ts";

export type ReviewMode = Config["aasm"]["mode"];

export function statusLines(session: Session): string[] {
  const { config, harness } = session;
  if (config.aasm.mode === "passive") {
    return [
      "Architecture review is passive. /jev review on reviews each prompt, and /jev review report the past ones.",
    ];
  }
  const model = config.aasm.model ?? harness.model()?.name ?? "the session's model";
  const who = hasJudge(session)
    ? `the judge reviews each prompt, and ${model} explains`
    : `${model} reviews each prompt`;
  return [`Architecture review is active: ${who}.`];
}

/** Switches this session, then saves the choice in the user's own file. */
export async function setMode(session: Session, mode: ReviewMode): Promise<string[]> {
  const { harness, place } = session;
  session.config = { ...session.config, aasm: { ...session.config.aasm, mode } };
  const status = statusLines(session);
  const projectTrusted = harness.isProjectTrusted();
  const file = configFileIn(place.home);
  try {
    await updateFile(file, (text = "") => {
      const { error } = parseJsonc(text);
      // An edit could only make a broken file worse.
      if (error) throw new Error(`line ${lineAt(text, error.offset)}: ${error.message}`);
      return setValue(text, ["aasm", "mode"], mode);
    });
  } catch (error) {
    return [...status, `It holds for this session only, as ${file} could not be changed: ${errorMessage(error)}`];
  }
  const next = (await loadConfig({ ...place, env: harness.env, projectTrusted, maintain: false })).config.aasm.mode;
  const outranked = next === mode ? "" : ` This project's own "aasm.mode" will make its next session ${next}.`;
  return [...status, `Saved in ${file}.${outranked}`];
}
