import { type Model, type SetupAtRunStart, type SetupChange, THINKING_LEVELS } from "../../advisors/controls.ts";
import { type SwitchDecision, switchLine } from "../../engine/decisions.ts";
import type { Feature, SessionWith } from "../../runtime/feature.ts";
import type { AgentModel } from "../../runtime/harness.ts";
import { breakCost, type CacheUse, isPriced, isWarm, pricesFor } from "../../transcript/cache-price.ts";
import { saveDecision } from "./save-decision.ts";
import { type ModelSetup, UserChoices } from "./user-choices.ts";

const REQUIRED_ABILITIES = ["controls", "transcript"] as const;
type RequiredAbility = (typeof REQUIRED_ABILITIES)[number];

/** Low for English and about right for Korean and Chinese, so that a request's size is never underestimated. */
const CHARS_A_TOKEN = 2;

function priced(model: AgentModel, use: CacheUse | undefined): Model {
  const { name, contextWindow = 0, levels, levelKeepsCache } = model;
  return { name, contextWindow, prices: pricesFor(model, use), levels, levelKeepsCache };
}

/** Applies the advisors' effects to the harness, for this session only. */
class Switches {
  readonly #session: SessionWith<RequiredAbility>;
  readonly choices: UserChoices;

  constructor(session: SessionWith<RequiredAbility>) {
    this.#session = session;
    this.choices = new UserChoices(session.harness.controls.chosenAtStart, this.#setup());
  }

  opening(prompt: string): SetupAtRunStart | undefined {
    const { harness, config } = this.#session;
    const model = harness.model();
    if (model === undefined) return undefined;
    const setup = this.#setup();
    const [used, use] = [harness.transcript.contextTokens(), harness.transcript.cacheUse()];
    const listed = harness.controls.availableModels().filter(({ name }) => config.models.includes(name));
    return {
      model: priced(model, use),
      level: THINKING_LEVELS.find((level) => level === setup.level),
      models: listed.map((each) => priced(each, use)),
      chosen: this.choices.chosen(setup),
      prefix: { tokens: used ?? 0, warm: isWarm(model, use, Date.now()) },
      requestTokens: used === undefined ? undefined : used + Math.ceil(prompt.length / CHARS_A_TOKEN),
    };
  }

  async atPrompt(signal: AbortSignal | undefined): Promise<void> {
    const effects = await this.#session.advisors?.openingEffects(signal);
    if (effects === undefined) return;
    // Read after the wait, during which the user may have chosen.
    const chosen = this.choices.chosen(this.#setup());
    const allowed = effects.filter(({ kind }) => kind === "tool" || !chosen[kind]);
    await this.choices.during(
      () => this.apply(allowed, chosen.level),
      () => this.#setup(),
    );
  }

  async apply(effects: readonly SetupChange[], keepLevel = false): Promise<void> {
    const { harness, config } = this.#session;
    const { controls, transcript } = harness;
    const model = config.mode === "act" && effects.length > 0 ? harness.model() : undefined;
    if (model === undefined) return;
    const wanted = (kind: SetupChange["kind"]): string[] =>
      effects.flatMap((one) => (one.kind === kind ? one.name : []));
    const before = this.#setup();
    const use = transcript.cacheUse();
    const cached = { tokens: transcript.contextTokens() ?? 0, warm: isWarm(model, use, Date.now()) };
    const from = priced(model, use);

    const target = controls.availableModels().find(({ name }) => wanted("model").includes(name));
    const switched = target && (await controls.setModel(target.name));
    const to = switched ? priced(target, use) : from;
    // A harness may give a new model another level, which must not undo the user's.
    const level = to.levels.find((one) => (keepLevel ? one === before.level : wanted("level").includes(one)));
    if (level !== undefined && level !== controls.thinkingLevel()) controls.setThinkingLevel(level);
    const added = await controls.activateTools([...new Set(wanted("tool"))]);

    const changes = {
      ...(switched && { model: to.name }),
      ...(controls.thinkingLevel() !== before.level && { thinkingLevel: controls.thinkingLevel() }),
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
    saveDecision(this.#session, decision);
    // With `display.decisions`, the card has said it.
    if (!config.display.decisions) this.#session.tell("info", switchLine(decision));
  }

  #setup(): ModelSetup {
    const { harness } = this.#session;
    return { model: harness.model()?.name, level: harness.controls.thinkingLevel() };
  }
}

/** In `act` mode, changes the model, its thinking level and its tools. */
export const switches: Feature<void, RequiredAbility> = {
  needs: REQUIRED_ABILITIES,
  start(session) {
    const { modelRouting, thinkingLevel, toolActivation } = session.config.decisions;
    if (!modelRouting && !thinkingLevel && !toolActivation) return;
    const switcher = new Switches(session);
    const attach = (): void => {
      if (session.advisors) session.advisors.describeOpening = (prompt) => switcher.opening(prompt);
    };
    attach();
    session.on("reset", attach);
    session.on("modelChosen", () => switcher.choices.modelSelected());
    session.on("levelChosen", (level) => switcher.choices.levelSelected(level));
    session.on("prompt", ({ opensRun, signal }) => (opensRun ? switcher.atPrompt(signal) : undefined));
    session.on("turnEnded", ({ type }) =>
      type === "turn" ? switcher.apply(session.advisors?.engine.takeEffects("turn") ?? []) : undefined,
    );
  },
};
