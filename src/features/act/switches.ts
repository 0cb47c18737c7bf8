import type { HostContext } from "../../adapters/pi/api.ts";
import { contextTokens } from "../../adapters/pi/context-size.ts";
import { availableModels, cacheUseOf, modelOf, nameOf, prefixOf } from "../../adapters/pi/models.ts";
import { type Effect, type Opening, THINKING_LEVELS } from "../../advisors/controls.ts";
import { type SwitchDecision, switchLine } from "../../engine/decisions.ts";
import type { Session } from "../../runtime/session.ts";
import { breakCost, isPriced } from "../../transcript/cache-price.ts";
import { record } from "./save-decision.ts";
import { Choices, type Setup } from "./user-choices.ts";

/** Low for English and about right for Korean and Chinese: a window must not be thought roomier than it is. */
const CHARS_A_TOKEN = 2;

/** Applies the advisors' effects to the host, for this session only. */
class Switches {
  readonly #session: Session;
  readonly choices: Choices;

  constructor(session: Session) {
    this.#session = session;
    this.choices = new Choices(process.argv, this.#setup(session.context));
  }

  opening(prompt: string): Opening | undefined {
    const { context, config } = this.#session;
    if (context.model === undefined) return undefined;
    const setup = this.#setup(context);
    const used = contextTokens(context, this.#session.branch());
    const listed = availableModels(context).filter((model) => config.models.includes(nameOf(model)));
    const use = cacheUseOf(this.#session.branch());
    return {
      model: modelOf(context.model, use),
      level: THINKING_LEVELS.find((level) => level === setup.level),
      models: listed.map((model) => modelOf(model, use)),
      chosen: this.choices.chosen(setup),
      prefix: prefixOf(context, use, used),
      requestTokens: used === undefined ? undefined : used + Math.ceil(prompt.length / CHARS_A_TOKEN),
    };
  }

  async atPrompt(context: HostContext): Promise<void> {
    const effects = await this.#session.run?.openingEffects(context.signal);
    if (effects === undefined) return;
    // Read after the wait, during which the user may have chosen.
    const chosen = this.choices.chosen(this.#setup(context));
    const allowed = effects.filter(({ kind }) => kind === "tool" || !chosen[kind]);
    await this.choices.during(
      () => this.apply(allowed, context, chosen.level),
      () => this.#setup(context),
    );
  }

  async apply(effects: readonly Effect[], context: HostContext, keepLevel = false): Promise<void> {
    const { host, config } = this.#session;
    if (config.mode !== "act" || effects.length === 0 || context.model === undefined) return;
    const wanted = (kind: Effect["kind"]): string[] => effects.flatMap((one) => (one.kind === kind ? one.name : []));
    const before = this.#setup(context);
    const use = cacheUseOf(this.#session.branch());
    const cached = prefixOf(context, use, contextTokens(context, this.#session.branch()));
    const from = modelOf(context.model, use);

    const target = availableModels(context).find((model) => wanted("model").includes(nameOf(model)));
    // senpi's plain setters also save the user's defaults.
    const switched = target && (await (host.setSessionModel ? host.setSessionModel(target) : host.setModel(target)));
    const to = switched ? modelOf(target, use) : from;
    // A host may give a new model another level, which must not undo the user's.
    const level = to.levels.find((one) => (keepLevel ? one === before.level : wanted("level").includes(one)));
    if (level !== undefined && level !== host.getThinkingLevel()) {
      if (host.setSessionThinkingLevel) host.setSessionThinkingLevel(level);
      else host.setThinkingLevel(level);
    }
    const active = host.getActiveTools();
    const dormant = [...new Set(wanted("tool"))].filter((name) => !active.includes(name));
    if (dormant.length > 0) await host.setActiveTools([...active, ...dormant]);

    const added = dormant.filter((name) => host.getActiveTools().includes(name));
    const changes = {
      ...(switched && { model: to.name }),
      ...(host.getThinkingLevel() !== before.level && { thinkingLevel: host.getThinkingLevel() }),
      ...(added.length > 0 && { activatedTools: added }),
    };
    if (Object.keys(changes).length === 0) return;
    const keepsCache = !switched && added.length === 0 && from.levelKeepsCache;
    const prefix = keepsCache ? { tokens: 0, warm: false } : cached;
    const isKnown = !prefix.warm || isPriced(from.prices) || isPriced(to.prices);
    const cacheBreak = {
      tokens: prefix.warm ? prefix.tokens : 0,
      estimatedCost: isKnown ? breakCost(prefix, from.prices, to.prices) : null,
    };
    const decision: SwitchDecision = { kind: "switch", mode: config.mode, ...changes, cacheBreak };
    record(this.#session, decision);
    // With `display.decisions`, the card has said it.
    if (!config.display.decisions) this.#session.tell("info", switchLine(decision));
  }

  #setup({ model }: HostContext): Setup {
    return { model: model && nameOf(model), level: this.#session.host.getThinkingLevel() };
  }
}

export function applySwitches(session: Session): void {
  const { modelRouting, thinkingLevel, toolActivation } = session.config.decisions;
  if (!modelRouting && !thinkingLevel && !toolActivation) return;
  const switches = new Switches(session);
  const attach = (): void => session.run?.describeOpeningsWith((prompt) => switches.opening(prompt));
  attach();
  session.on("jev:reset", attach);
  session.on("model_select", ({ source }) => (source === "restore" ? undefined : switches.choices.modelSelected()));
  session.on("thinking_level_select", ({ level }) => switches.choices.levelSelected(level));
  session.on("before_agent_start", ({ preview }, context) => (preview ? undefined : switches.atPrompt(context)));
  session.on("turn_end", ({ toolResults }, context) =>
    toolResults.length > 0 ? switches.apply(session.run?.engine.takeEffects("turn") ?? [], context) : undefined,
  );
}
