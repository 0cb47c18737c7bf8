import { AsyncLocalStorage } from "node:async_hooks";
import { type Provider, ROUTER_SPELLING } from "../config/providers.ts";
import type { LoadedRouting } from "../config/routing.ts";
import type { Exchange } from "../judge/exchange.ts";
import { describeFault } from "../judge/faults.ts";
import type { Fault, FaultKind, Judgment, Questions, State } from "../judge/judge.ts";
import { localJudge } from "../judge/local.ts";
import { connectJudge } from "../judge/remote.ts";
import { addSpend, NO_SPEND, type Spend, spendOf } from "../judge/spend.ts";
import type { RemoteTarget } from "../judge/target.ts";
import type { Env } from "../lib/surroundings.ts";
import { waitFor } from "../lib/wait.ts";
import { targetOf } from "./targets.ts";

export interface PricedJudgment {
  readonly judgment: Judgment;
  /** This question's requests, tokens and cost alone. `estimatedCost` is null when the price is unknown. */
  readonly spend: Spend;
}

export interface ProviderJudge {
  readonly provider: Provider;
  /** Undefined for `local`, and for a provider that cannot be asked. */
  readonly target?: RemoteTarget;
  /** Never rejects, and settles by the provider's timeout or when `signal` aborts. */
  ask(state: State, questions: Questions, signal: AbortSignal): Promise<PricedJudgment>;
}

/** Requests run side by side on one judge, and each receipt must hold only its own cost. */
const exchangesOfCall = new AsyncLocalStorage<Exchange[]>();

/** Touches no network until it is asked. */
export function openProvider(provider: Provider, loaded: LoadedRouting, env: Env): ProviderJudge {
  if (provider === "local") {
    return { provider, ask: async (...asked) => ({ judgment: await localJudge.ask(...asked), spend: NO_SPEND }) };
  }
  const refusing = (kind: FaultKind, message: string): ProviderJudge => ({
    provider,
    ask: async () => ({ judgment: unavailable({ kind, message }), spend: NO_SPEND }),
  });
  // A broken file may have lost a redaction.
  if (!loaded.plugin.valid) return refusing("redaction", loaded.plugin.warnings.join(" "));
  const target = targetOf(provider, loaded, env);
  if (target === undefined) {
    return refusing(
      "key",
      `${ROUTER_SPELLING[provider]} has no key. Set ${loaded.settings.variables[provider].api_key_env}.`,
    );
  }
  const { config } = loaded.plugin;
  const judge = connectJudge({
    config,
    env,
    target,
    onExchange: (exchange) => exchangesOfCall.getStore()?.push(exchange),
  });

  return {
    provider,
    target,
    async ask(state, questions, signal) {
      const exchanges: Exchange[] = [];
      const stop = new AbortController();
      const asked = exchangesOfCall.run(exchanges, () =>
        judge.ask(state, questions, signal.aborted ? signal : stop.signal),
      );
      const late = (await waitFor(asked, judge.waitMs, signal)) === "late";
      // Nobody can use a late answer here.
      stop.abort();
      if (late) judge.noteMissedWait();
      const judgment = late ? unavailable(describeFault("timeout", target)) : await asked;
      return { judgment, spend: exchanges.map(spendOf).reduce(addSpend, NO_SPEND) };
    },
  };
}

function unavailable(fault: Fault): Judgment {
  return { kind: "unavailable", fault };
}
