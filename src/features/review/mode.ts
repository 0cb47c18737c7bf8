import type { Config } from "../../config/schema.ts";
import { errorMessage } from "../../lib/text/error.ts";
import type { Session } from "../../runtime/session.ts";
import { saveSetting } from "../settings/save-setting.ts";
import { hasJudge } from "./reviewers.ts";

export type ReviewMode = Config["aasm"]["mode"];

export function statusLines(session: Session): string[] {
  const { config, harness } = session;
  if (config.aasm.mode === "passive") {
    return ["Architecture review is off. /jev review on reviews each prompt, and /jev review report the past ones."];
  }
  const model = config.aasm.model ?? harness.model()?.name ?? "the session's model";
  const who = hasJudge(session)
    ? `the judge reviews each prompt, and ${model} explains`
    : `${model} reviews each prompt`;
  return [`Architecture review is on: ${who}.`];
}

/** Switches this session, then saves the choice in the user's own file. */
export async function setMode(session: Session, mode: ReviewMode): Promise<string[]> {
  session.config = { ...session.config, aasm: { ...session.config.aasm, mode } };
  const saved = await saveSetting(session, "aasm.mode", mode).then(
    ({ lines }) => lines,
    (error: unknown) => [`It could not be saved, so it holds for this session only. ${errorMessage(error)}`],
  );
  return [...statusLines(session), ...saved];
}
