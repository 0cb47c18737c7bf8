import { expect, test } from "vitest";
import { act, read, refused, sh, story } from "../support/story.ts";

const dormantTools = [
  { name: "browser", description: "Open a web page in a browser" },
  { name: "deploy", description: "Deploy to production" },
];
const ASK = "Open the web page in a browser";
const missing = (tool) => refused(act(tool, {}), `Tool ${tool} not found`);

test.each([
  ["the embedded judge's match", undefined, [ASK], []],
  ["a pick that is not listed", "deploy", [ASK], []],
  ["a call to a tool that is not listed", undefined, [ASK, missing("deploy")], []],
  ["a turn that went well", "browser", [ASK, read("a.ts")], []],
  ["a pick at the prompt", "browser", [ASK], ["browser"]],
  ["a pick after a failure", "browser", [ASK, sh("curl localhost", "needs JavaScript", 1)], ["browser"]],
  ["a call to a listed tool", undefined, [ASK, missing("browser")], ["browser"]],
])("%s", async (_, activate, beats, expected) => {
  const run = await story({
    only: ["toolActivation"],
    config: { mode: "act", decisions: { toolActivation: true }, activatableTools: ["browser", "absent"] },
    controls: { dormantTools, opening: {} as never },
    judge: activate && (() => ({ answers: { activate } })),
  });
  await run.play(...beats);
  expect(run.engine.takeEffects(beats.length > 1 ? "turn" : "prompt").map(({ name }) => name)).toEqual(expected);
  expect(JSON.stringify(run.requests)).not.toContain("deploy");
});
