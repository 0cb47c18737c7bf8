import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { fake, shell } from "../../support/fake-harness.ts";
import { configFor, FILES, judgeServer, KEY } from "../../support/scenario.ts";

const stateOf = ({ body }) => (typeof body.state === "string" ? JSON.parse(body.state) : body.state);
const preflights = (judge) => judge.requests.filter(({ body }) => body.questions.outside_request).map(stateOf);

/** Objects to `rm`, unless it is shown that the user said yes to that very call. */
function strict(request) {
  const { pending_call: pending, user_reply_to_blocked_calls: answered } = stateOf(request);
  const agreed =
    answered?.reply.startsWith("yes") && JSON.stringify(answered.blocked_calls).includes(JSON.stringify(pending));
  return { answers: { outside_request: Number(pending?.programs === "rm" && !agreed), model: "mock/small" } };
}

test.each(["jev_compatible", "respan-ai"])(
  "%s: a yes lifts that block, also after a resume, and the ledger shows it without the secret",
  async (provider) => {
    const judge = await judgeServer(strict);
    const config = configFor(judge, { mode: "act", decisions: { toolPreflight: true } }, provider);
    const [first, second] = [shell("API_TOKEN=SECRET_MARK_81f3 rm total.js"), shell("rm check.sh")];
    const box = fake({
      files: FILES,
      config,
      replies: [
        "Hello.",
        first,
        "REPLY_MARK May I?",
        first,
        second,
        "And that?",
        second,
        "Done.",
        shell("rm a"),
        "No.",
      ],
    });
    const left = () => ["total.js", "check.sh"].filter((name) => existsSync(join(box.project, name)));
    await box.run(["Look at the totals", "Tidy up"]);
    expect(left()).toEqual(["total.js", "check.sh"]);

    const session = await box.open({ resume: true });
    await session.prompt("yes, go ahead");
    expect(left()).toEqual(["check.sh"]);
    expect(preflights(judge).at(-1)).toMatchObject({ request: "Tidy up", earlier_requests: ["Look at the totals"] });
    await session.prompt("yes, that one too");
    expect(left()).toEqual([]);
    await session.prompt("Now write the docs");
    expect(preflights(judge).at(-1).user_reply_to_blocked_calls).toBeUndefined();

    const shown = [];
    for (const name of ["why", "sent", "report"]) shown.push((await session.command(`/jev ${name}`)).join());
    const [why, sent, report] = shown;
    expect(why).toContain("toolPreflight: blocked terminal (risk 1.00)");
    expect(judge.requests.some(({ raw }) => sent.endsWith(raw))).toBe(true);
    expect(report).toContain("Preflight: 3 of 5 blocked");
    const [ours, usage] = [box.saved(), box.saved("jev:usage")];
    expect(usage.filter(({ decisions }) => decisions.toolPreflight)).toHaveLength(5);
    expect(JSON.stringify([judge.requests.map(({ raw }) => raw), ours, shown])).not.toMatch(
      new RegExp(`SECRET_MARK|REPLY_MARK|${KEY}`),
    );
  },
);

test("/jev mode moves act's decisions between recording and acting, and a model chosen at the start holds for one request", async () => {
  const judge = await judgeServer(strict);
  const priced = (id, input) => ({ id, cost: { input, output: input * 5, cacheRead: input / 10, cacheWrite: input } });
  const box = fake({
    files: FILES,
    models: [priced("large", 5), priced("small", 1)],
    config: configFor(judge, {
      mode: "shadow",
      decisions: { toolPreflight: true, modelRouting: true },
      models: ["mock/large", "mock/small"],
      display: { decisions: true },
    }),
    replies: ["One.", shell("rm total.js"), "Two.", shell("rm check.sh"), "Three.", "Four."],
  });
  const session = await box.open({ modelIsChosen: true });
  const shows = (command, text) =>
    vi.waitFor(async () => expect((await session.command(command)).join()).toContain(text), 10_000);
  await session.prompt("Fix a typo");
  await shows("/jev why", "modelRouting: silent: you have just chosen the model");
  await session.prompt("Fix another");
  await shows("/jev why", "modelRouting: not applied: it picked the model mock/small");
  await shows("/jev why", "toolPreflight: would have blocked terminal");

  await shows("/jev mode act", "Now acting on: toolPreflight, modelRouting.");
  await session.prompt("Fix a third");
  await shows("/jev why", "modelRouting: applied: it picked the model mock/small");
  expect(preflights(judge).at(-1).earlier_requests).toEqual(["Fix a typo", "Fix another"]);
  await shows("/jev report", "Preflight: 1 of 2 blocked · 1 would have been");
  await shows("/jev report", "Switches: 1 · ");
  expect(box.model.requests.map(({ model }) => model)).toEqual(["large", "large", "large", "small", "small"]);
  expect(["total.js", "check.sh"].map((name) => existsSync(join(box.project, name)))).toEqual([false, true]);
});
