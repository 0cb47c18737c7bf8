import * as z from "zod";
import { commonInput, type Operation, parseInput } from "./operation.ts";
import { MAX_CAPABILITIES, routeInput, routePolicy } from "./request.ts";
import { route } from "./route.ts";

const model = z.object({
  id: z.string().min(1),
  model: z.string().nullish(),
  provider: z.string().nullish(),
  reasoning_effort: z.string().nullish(),
  description: z.string().nullish().describe("What this model is best used for."),
  available: z.boolean().nullish(),
});

const input = z.object({
  intent: z.string().describe("The task that needs a model."),
  models: z.array(model).max(MAX_CAPABILITIES),
  context: z.unknown().optional(),
  policy: routePolicy.nullish(),
  ...commonInput,
});

export const modelRouteOperation: Operation<z.output<typeof input>> = {
  name: "jev_model_route",
  description: "Recommends one of the models that you offer for a task, or abstains. It never switches the model.",
  input,
  async run({ models, provider, ...request }, layer, signal) {
    const capabilities = models.map(({ id, model: name, description, reasoning_effort: effort, available }) => ({
      id,
      name: name || id,
      description: [description, effort && `Reasoning effort: ${effort}.`].filter(Boolean).join(" "),
      kind: "model",
      risk: "low",
      available,
    }));
    const decision = await route({ ...parseInput(routeInput, { ...request, capabilities }), provider }, layer, signal);
    const recommended = decision.fallback ? undefined : models.find(({ id }) => id === decision.selected);
    return { ...decision, route_mode: "shadow", recommended_model: recommended ?? null };
  },
};
