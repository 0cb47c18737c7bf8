import { type SetupAtRunStart, THINKING_LEVELS } from "../../advisors/controls.ts";
import type { ModelControls } from "../../runtime/harness.ts";
import type { Host, HostContext, HostModel } from "./api.ts";
import { agentModel, nameOf } from "./models.ts";

/** `--model name:high` chooses a level too. */
export function chosenByFlags(args: readonly string[]): SetupAtRunStart["chosen"] {
  const words = args.flatMap((arg) => (arg.startsWith("--") ? arg.split("=") : arg));
  const model = words.includes("--model") ? words[words.indexOf("--model") + 1] : undefined;
  return {
    model: model !== undefined || words.includes("--provider"),
    level: words.includes("--thinking") || THINKING_LEVELS.some((level) => model?.endsWith(`:${level}`)),
  };
}

/** The models that have credentials, within the session's `--models` scope if it has one. */
function modelsIn({ modelRegistry, scopedModels = [] }: HostContext): HostModel[] {
  const scope = scopedModels.map(({ model }) => nameOf(model));
  return modelRegistry.getAvailable().filter((model) => scope.length === 0 || scope.includes(nameOf(model)));
}

/** senpi's plain setters also save the user's defaults, so it has others for a session. */
export function controlsOf(host: Host, context: () => HostContext): ModelControls {
  return {
    chosenAtStart: chosenByFlags(process.argv),
    availableModels: () => modelsIn(context()).map(agentModel),
    thinkingLevel: () => host.getThinkingLevel(),
    async setModel(name) {
      const model = modelsIn(context()).find((each) => nameOf(each) === name);
      return model !== undefined && (host.setSessionModel ? host.setSessionModel(model) : host.setModel(model));
    },
    setThinkingLevel: (level) =>
      host.setSessionThinkingLevel ? host.setSessionThinkingLevel(level) : host.setThinkingLevel(level),
    async activateTools(names) {
      const active = host.getActiveTools();
      const dormant = names.filter((name) => !active.includes(name));
      if (dormant.length > 0) await host.setActiveTools([...active, ...dormant]);
      return dormant.filter((name) => host.getActiveTools().includes(name));
    },
  };
}
