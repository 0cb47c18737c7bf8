import type { Command } from "commander";
import { MISUSED } from "./exit-codes.ts";

const SEE_AUDIT = "Here, `jev audit` shows what Jev makes of a saved session.";
const SEE_INIT = "Here, `jev init` changes the settings.";

/** The commands that need a running session, each with the nearest thing that a terminal has. */
const SESSION_WORDS: Readonly<Record<string, string>> = {
  status: "Here, `jev doctor` checks the setup.",
  settings: SEE_INIT,
  judge: "Here, `jev init` chooses the judge.",
  mode: "",
  proof: SEE_AUDIT,
  why: SEE_AUDIT,
  sent: "",
  verify: "",
  mute: "",
  unmute: "",
  ignore: "",
  unignore: "",
  context: "",
  prune: "Here, `jev init --prune` turns it on.",
  review: "Here, `jev init --review` turns it on.",
};
const OTHER_NAMES: Readonly<Record<string, string[]>> = { context: ["ctx"], prune: ["dcp"], review: ["aasm"] };

/** Tells someone who types one of them where it works. */
export function addSessionWords(program: Command): void {
  for (const [word, nearest] of Object.entries(SESSION_WORDS))
    program
      .command(word, { hidden: true })
      .aliases(OTHER_NAMES[word] ?? [])
      .description(`type /jev ${word} in the agent`)
      .helpOption(false)
      .allowUnknownOption()
      .allowExcessArguments()
      .action(() => {
        console.error(`That needs a session: type /jev ${word} in the agent.\n${nearest}`.trimEnd());
        process.exitCode = MISUSED;
      });
}
