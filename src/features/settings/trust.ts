import type { Feature } from "../../runtime/feature.ts";
import type { Session } from "../../runtime/session.ts";
import { trustProject } from "./trust-project.ts";

async function trustCommand({ harness }: Session, argument: string): Promise<readonly string[]> {
  const revoke = /^(?:--)?revoke$/.test(argument);
  // A mistyped "revoke" must not open the dialog that grants.
  if (!revoke && argument !== "") return ["Use /jev trust, or /jev trust revoke."];
  const { confirm } = harness.ui;
  const { lines } = await trustProject({
    cwd: harness.place.cwd,
    home: harness.place.home,
    env: harness.env,
    revoke,
    confirm: confirm && ((question, settings) => confirm(question, settings.join("\n"))),
  });
  if (harness.isProjectTrusted()) return lines;
  return [...lines, "The host does not trust this project, so only its denials and redactions apply until it does."];
}

export const trust: Feature<Session> = {
  start: (session) => session,
  commands: {
    trust: {
      group: "setup",
      takes: "[revoke]",
      about: "review and allow this project's settings",
      choices: () => ["revoke"],
      run: trustCommand,
    },
  },
};
