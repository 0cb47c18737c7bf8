import type { ProofView } from "../../advisors/advisor.ts";
import { footerLine, proofLines } from "../../advisors/completion/summary.ts";
import { CARD_REASONS } from "../../config/schema.ts";
import type { ProofExclusions } from "../../evidence/record.ts";
import { patternProblem } from "../../lib/paths/rules.ts";
import { unquoted } from "../../lib/paths/typed.ts";
import { quoteLine } from "../../lib/text/quote.ts";
import type { Feature } from "../../runtime/feature.ts";
import type { Session } from "../../runtime/session.ts";

function viewOf({ evidence, advisors, redact }: Session): ProofView | undefined {
  const { request } = evidence;
  const quote = (text: string, maxChars: number): string => quoteLine(text, redact, maxChars);
  return advisors?.engine.situation() ?? (request && { evidence, request, quote, found: () => ({}) });
}

class Footer {
  readonly session: Session;
  #shown: string | undefined;

  constructor(session: Session) {
    this.session = session;
  }

  update(): void {
    const { config, harness, advisors, closed } = this.session;
    if (closed || !harness.ui.status) return;
    const view = advisors && config.mode !== "shadow" && config.decisions.completion ? viewOf(this.session) : undefined;
    const line = view && footerLine(view);
    if (line !== this.#shown) harness.ui.status(line);
    this.#shown = line;
  }
}

async function showProof(footer: Footer): Promise<string[]> {
  const { session } = footer;
  // In mid-run, a look at the work tree could not be placed among the open calls.
  if (session.harness.isIdle()) await session.recorder.refresh();
  footer.update();
  const view = viewOf(session);
  return view ? proofLines(view) : ["Jev: there is no request yet."];
}

/** Adds an item to one of the lists, or takes it out. */
function changeExclusions(footer: Footer, list: keyof ProofExclusions, item: string, isAdded: boolean): string[] {
  const { recorder } = footer.session;
  const { mute, ignore } = recorder.evidence.exclusions;
  const lists = { mute: [...mute], ignore: [...ignore] };
  if (!isAdded && !lists[list].includes(item))
    throw new Error(`Name one of these: ${lists[list].join(", ") || "there are none"}.`);
  lists[list] = [...lists[list].filter((other) => other !== item), ...(isAdded ? [item] : [])];
  recorder.record({ type: "quiet", ...lists });
  footer.update();
  return [
    `${list === "mute" ? "Muted" : "Ignored"} in this session: ${lists[list].join(", ") || "nothing"}.`,
    ...(isAdded ? [`For every session, add it to proof.${list} in Jev's settings.`] : []),
  ];
}

function mute(footer: Footer, reason: string): string[] {
  if (!CARD_REASONS.some((known) => known === reason))
    throw new Error(`Use /jev proof mute and one of: ${CARD_REASONS.join(", ")}.`);
  return changeExclusions(footer, "mute", reason, true);
}

function ignore(footer: Footer, typed: string): string[] {
  const problem =
    typed === ""
      ? "Give a file, a folder or a glob, as in /jev proof ignore src/generated."
      : patternProblem(unquoted(typed));
  if (problem !== undefined) throw new Error(problem);
  return changeExclusions(footer, "ignore", unquoted(typed), true);
}

/** The footer line, the detail behind it, and the user's ways to quieten the verdict. */
export const proof: Feature<Footer> = {
  start(session) {
    const footer = new Footer(session);
    session.on("observed", (event) => {
      // A plain read changes nothing that the line says.
      const { latest } = session.evidence;
      if (event.type !== "turn" || latest.some(({ changesFiles, checks }) => changesFiles || checks.length > 0))
        footer.update();
    });
    session.on("reset", () => footer.update());
    footer.update();
    return footer;
  },
  commands: {
    proof: { group: "work", about: "show what changed, and which checks cover it", run: showProof },
    "proof mute": {
      takes: "REASON",
      about: "show no more cards for one reason, in this session",
      otherNames: ["jev mute"],
      choices: () => CARD_REASONS,
      run: mute,
    },
    "proof unmute": {
      takes: "REASON",
      about: "show cards for a muted reason again",
      otherNames: ["jev unmute"],
      choices: ({ session }) => session.evidence.exclusions.mute,
      run: (footer, reason) => changeExclusions(footer, "mute", reason, false),
    },
    "proof ignore": {
      takes: "PATH",
      about: "owe no check for a file, folder or glob, in this session",
      otherNames: ["jev ignore"],
      run: ignore,
    },
    "proof unignore": {
      takes: "PATH",
      about: "count an ignored path again",
      otherNames: ["jev unignore"],
      choices: ({ session }) => session.evidence.exclusions.ignore,
      run: (footer, typed) => changeExclusions(footer, "ignore", unquoted(typed), false),
    },
  },
};
