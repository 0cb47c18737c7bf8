import { expect, test } from "vitest";
import { followUp } from "../../../src/advisors/completion/follow-up.ts";
import { act, edit, read, refused, sh, story } from "../../support/story.ts";

const EDITED = ["Fix the total", edit("src/a.ts")];
const prompt = { type: "prompt" };
const turn = ({ tool, input }) => ({ type: "turn", calls: [{ call: { id: "1", tool, input } }] });

async function after({ beats = EDITED, text = "Done.", interrupted = false, since = undefined }) {
  const run = await story();
  await run.play(...beats);
  return followUp(run.engine.situation(), { type: "reply", text, interrupted }, () => since);
}

test.each([
  { beats: ["Explain it", read("src/a.ts")] },
  { beats: ["Fix the docs", edit("README.md")] },
  { beats: [...EDITED, sh("npm test")] },
  { beats: [...EDITED, act("task", { prompt: "verify" })] },
  { beats: [...EDITED, refused(sh("npm test"), "[jev] Not allowed.")] },
  { interrupted: true },
  { since: [turn(edit("src/a.ts"))] },
  { since: [prompt, turn(read("src/a.ts")), turn(edit("README.md"))] },
  ...[
    "wait",
    "Please stop.",
    "hold on",
    "don't run the tests",
    "기다려",
    "잠깐만",
    "테스트는 돌리지 마",
    "等一下",
    "先不要运行",
  ].map((words) => ({ beats: [...EDITED, words] })),
  { beats: ["Fix the total, then wait for my review", edit("src/a.ts")] },
  ...["Which one?\n\n1. a\n2. b", "Let me know if this is right.", "계속 진행할까요", "需要我继续吗", "这样可以？"].map(
    (text) => ({ text }),
  ),
])("no follow-up: %j", async (setup) => {
  expect(await after(setup)).toBeUndefined();
});

test.each([
  {},
  { beats: [...EDITED, refused(read(".env"), "[jev] Not allowed.")] },
  { text: "I used `a ? b : c`, as https://example.com/?q=1 says." },
  { beats: ["Fix the stop button", edit("src/a.ts")] },
  { beats: [...EDITED, sh("npm test | tail -1")] },
  { beats: [...EDITED, sh("npm test"), edit("src/a.ts")] },
  { since: [prompt, turn(edit("src/a.ts"))] },
])("a follow-up: %j", async (setup) => {
  expect(await after(setup)).toMatch(/^\[jev\] No passed check covers src\/a\.ts\. Run/);
});
