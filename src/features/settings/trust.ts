import { homedir } from "node:os";
import type { HostContext } from "../../adapters/pi/api.ts";
import type { Feature } from "../../runtime/feature.ts";
import { trustProject } from "./trust-project.ts";

async function trustCommand(context: HostContext, argument: string): Promise<readonly string[]> {
  const revoke = /^(?:--)?revoke$/.test(argument);
  // A mistyped "revoke" must not open the dialog that grants.
  if (!revoke && argument !== "") return ["Use /jev trust, or /jev trust revoke."];
  const confirm = (question: string, settings: readonly string[]): Promise<boolean> =>
    context.ui.confirm(question, settings.join("\n"));
  const { lines } = await trustProject({
    cwd: context.cwd,
    home: homedir(),
    revoke,
    confirm: context.hasUI ? confirm : undefined,
  });
  if (context.isProjectTrusted?.()) return lines;
  return [...lines, "The host does not trust this project, so only its denials and redactions apply until it does."];
}

export const trust: Feature<void> = {
  start() {},
  commands: {
    "jev trust": {
      about: "review and allow this project's settings",
      choices: () => ["revoke"],
      run: (_state, argument, context) => trustCommand(context, argument),
    },
  },
};
