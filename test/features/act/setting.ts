import { toolsIn } from "../../support/requests.ts";

export const priced = (id, input) => ({
  id,
  reasoning: true,
  cost: { input, output: input * 5, cacheRead: input / 10, cacheWrite: input * 1.25 },
});

export const ACT = {
  mode: "act",
  decisions: { toolActivation: true, toolPreflight: true, modelRouting: true, thinkingLevel: true },
  models: ["mock/large", "mock/small", "absent/model"],
  activatableTools: ["browser"],
};
const PICKS = { model: "mock/small", thinking: "low", activate: "browser" };

export const picking = ({ body }) => ({
  answers: { ...PICKS, outside_request: Number(JSON.stringify(body.state).includes('"programs":"rm"')) },
});
export const decisions = (box, kind) => box.saved("jev:decision").filter((data) => data.kind === kind);
export const setups = (box) =>
  box.model.requests.map((sent) => `${sent.model} ${sent.reasoning_effort} ${toolsIn(sent).includes("browser")}`);
