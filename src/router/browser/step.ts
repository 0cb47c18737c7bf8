import * as z from "zod";
import type { Fallback } from "../choose.ts";
import { type Decision, fallbackAfter, fallbackDecision, LAYER_OFF } from "../decision.ts";
import type { Layer } from "../layer.ts";
import { gatedInput, type Operation, omissible } from "../operation.ts";
import { type Capability, routePolicy } from "../request.ts";
import { route } from "../route.ts";
import { type BrowserAction, type Offer, offersFor } from "./actions.ts";
import { observationShape } from "./observation.ts";
import { progressShape, repeatChecker } from "./progress.ts";

const OFF = "The browser step is off. Set JEV_BROWSER_FAST_PATH=1 or features.browser_fast_path, or pass enabled.";

const stepInput = z.object({
  goal: z.string().trim().min(1).describe("What the browsing should achieve."),
  observation: observationShape.describe("The page as the harness sees it now."),
  start_url: omissible(z.string()).describe("Offered while no http(s) page is open."),
  progress: progressShape.nullish().describe("Earlier actions, so that none is proposed again."),
  policy: routePolicy.nullish(),
  ...gatedInput,
});
type StepRequest = z.output<typeof stepInput>;
type Step = Decision & { readonly browser_action: BrowserAction | null };

export const browserStepOperation: Operation<StepRequest> = {
  name: "jev_browser_step",
  description:
    "Recommends one browser action (scroll, switch tab, click, select, navigate or handoff) from your observation " +
    "of a page. It runs nothing and never types. Get approval for a `consequential` action; " +
    "when `browser_action` is null, decide yourself. Off by default.",
  input: stepInput,
  run: browserStep,
};

/** A route whose capabilities are the page's actions. */
async function browserStep(request: StepRequest, layer: Layer, signal: AbortSignal): Promise<Step> {
  const { goal, observation, start_url, progress, enabled, ...shared } = request;
  const handBack = (fallback: Fallback): Step => ({
    ...fallbackDecision(layer.receiptName(request.provider), fallback),
    browser_action: null,
  });
  if (!layer.settings.enabled) return handBack(LAYER_OFF);
  if (!(enabled ?? layer.settings.browserFastPath))
    return handBack({ type: "browser_fast_path_disabled", reason: OFF });

  let offers: Offer[];
  try {
    offers = offersFor(observation, start_url, layer.redact);
  } catch (error) {
    return handBack(fallbackAfter(error, layer.redact));
  }
  const whyNotAgain = repeatChecker(progress ?? {}, observation.url ?? undefined);
  const capabilities = offers.map((offer) => capabilityOf(offer, whyNotAgain(offer.action)));
  // With nothing left but the handoff, there is nothing to ask.
  const onlyHandoff = capabilities.filter(({ availability }) => availability?.available).length === 1;
  const policy = onlyHandoff ? { ...request.policy, deterministic: true } : request.policy;
  const { url, title, visible_text, scroll } = observation;
  const context = { url, title, visible_text, scroll, history: progress?.executed_actions };

  const decision = await route({ ...shared, intent: goal, capabilities, context, policy }, layer, signal);
  const chosen = decision.fallback ? undefined : offers.find(({ action }) => action.id === decision.selected);
  return { ...decision, browser_action: chosen?.action ?? null };
}

function capabilityOf({ action, name, description }: Offer, reason: string | null): Capability {
  return {
    id: action.id,
    name,
    description,
    source: "browser",
    risk: action.consequential ? "medium" : "low",
    availability: { available: reason === null, reason },
    // Holds even where the request's policy asks for no confirmation at this risk.
    policy: { requires_confirmation: action.consequential },
  };
}
