import { story } from "../support/story.ts";

const model = (name, input, contextWindow, levels) => ({
  name,
  contextWindow,
  levels,
  prices: { input, output: input * 5, cacheRead: input / 10, cacheWrite: input * 1.25 },
});

export const LARGE = model("mock/large", 5, 1_000_000, ["off", "low", "medium", "high", "xhigh"]);
export const MIDDLE = model("mock/middle", 3, 1_000_000, ["off", "low", "medium", "high"]);
export const SMALL = model("mock/small", 1, 64_000, ["off"]);

export const warm = (tokens) => ({ prefix: { tokens, warm: true }, requestTokens: tokens });

/** Opens a run on the large model, thinking high, and gives the effects by name. */
export async function opened({ opening = {}, midRun = false, decisions, mode = "act", answers = undefined }) {
  const run = await story({
    only: Object.keys(decisions),
    config: { mode, decisions },
    judge: answers && (() => ({ answers })),
    controls: {
      opening: midRun
        ? undefined
        : {
            model: LARGE,
            level: "high",
            models: [LARGE, MIDDLE, SMALL],
            chosen: { model: false, level: false },
            prefix: { tokens: 0, warm: false },
            requestTokens: 100,
            ...opening,
          },
    },
  });
  await run.step("Use the small model with minimal low thinking to fix a typo");
  return { effects: run.engine.takeEffects("prompt").map(({ name }) => name), requests: run.requests };
}
