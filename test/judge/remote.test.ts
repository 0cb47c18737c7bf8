import { afterEach, describe, expect, test, vi } from "vitest";
import { configSchema } from "../../src/config/schema.ts";
import { connectJudge } from "../../src/judge/remote.ts";
import { resolveTarget } from "../../src/judge/target.ts";
import { choice, connect, KEY, NOUL, serve } from "./connect.ts";

afterEach(() => vi.unstubAllEnvs());

const SCORE = { type: "score", instructions: "How far?", levels: ["None", "Some", "All"] };
const catalogue = (count, description) => [
  ...Array.from({ length: count - 1 }, (_, index) => ({ name: `filler-${index}`, description })),
  { name: "postgres", description: "Tune postgres indexes" },
];

test("asks Jev directly, and records the exchange", async () => {
  const { ask, requests, exchanges } = await connect(() => ({ answers: { q: 0.9, pick: "b", far: 2 } }));
  const judgment = await ask({ q: NOUL, pick: choice(["a", "b"], "never sent"), far: SCORE });
  expect(requests[0].body).toEqual({
    model: "jev-1.13.0",
    state: { request: "hi" },
    questions: {
      q: NOUL,
      pick: {
        type: "choice",
        instructions: "Which?",
        criteria: { a: "About it", b: "About it", __none__: expect.any(String) },
      },
      pick_fits: {
        type: "noul",
        instructions: "Any?",
        criteria: { true: expect.any(String), false: expect.any(String) },
      },
      far: { type: "score", instructions: "How far?", criteria: SCORE.levels },
    },
  });
  expect(judgment.answers).toMatchObject({
    q: { probability: 0.9 },
    pick: { pick: "b", confidence: 1, fit: 1, ranked: [{ name: "b" }, { name: "a" }] },
    far: { score: 2, confidence: 1 },
  });
  expect(exchanges).toMatchObject([{ body: requests[0].raw, replyModel: "jev-1.13.0", usage: { outputTokens: 0 } }]);
});

test("composes Span's choices and scores from nouls", async () => {
  const answers = { pick__0: 0.1, pick__1: 0.7, pick_fits: 0.8, far__1: 0.2, far__2: 0.2 };
  const { ask, requests } = await connect(() => ({ answers }), { selected: "respan-ai" });
  expect((await ask({ pick: choice(["a", "b"]), far: SCORE })).answers).toMatchObject({
    pick: { pick: "b", confidence: 0.7, fit: 0.8 },
    far: { score: expect.closeTo(1.5) },
  });
  expect(requests).toMatchObject([{ path: "/decisions", body: { state: '{"request":"hi"}' } }]);
});

test.each(["respan/span-02", "respan/span-02-20261201"])("asks %s for a choice directly", async (model) => {
  const answers = { pick: "b", far__2: 0.9 };
  const { ask, requests } = await connect(() => ({ answers }), { selected: "respan-ai", model });
  expect((await ask({ pick: choice(["a", "b"]), far: SCORE })).answers).toMatchObject({
    pick: { pick: "b", confidence: 1, fit: 1 },
    far: { score: 2 },
  });
  expect(requests).toMatchObject([{ body: { state: '{"request":"hi"}', questions: { pick: { type: "choice" } } } }]);
  expect(Object.keys(requests[0].body.questions)).toEqual(["pick", "pick_fits", "far__0", "far__1", "far__2"]);
});

describe("Laya's server", () => {
  const refusing = ({ body: { questions } }) => {
    const options = Object.keys(questions.pick?.criteria ?? {}).length;
    const count = Object.keys(questions).length;
    if (count > 64) return { status: 413, body: { detail: `too many questions (${count} > 64)` } };
    if (options > 100)
      return { status: 413, body: { detail: `too many choice options for 'pick' (${options} > 100)` } };
    return { answers: { pick: "postgres", q0: 1 } };
  };

  test.each([
    ["options", { pick: choice(catalogue(200, "Other"), "postgres") }, { pick: { pick: "postgres" } }],
    ["questions", Object.fromEntries(catalogue(80).map((_, at) => [`q${at}`, NOUL])), { q0: { probability: 1 } }],
  ])("gets fewer %s after a 413 about their number", async (_, questions, answers) => {
    const { ask, requests } = await connect(refusing);
    expect(await ask(questions)).toMatchObject({ answers });
    expect(requests).toHaveLength(2);
  });

  test("is not believed where it cut the state short, and that is said once", async () => {
    const usage = { input_tokens: 900, truncated: true, truncated_questions: ["q"] };
    const { ask, warnings } = await connect(() => ({ body: { answers: { q: { noul: 1 }, r: { noul: 1 } }, usage } }));
    await ask();
    expect((await ask({ q: NOUL, r: NOUL })).answers).toMatchObject({ q: { type: "unknown" }, r: { probability: 1 } });
    expect(warnings).toEqual([expect.stringContaining("limits.stateChars")]);
  });
});

test("one invalid answer leaves the others", async () => {
  const { ask } = await connect(() => ({ body: { answers: { q: { noul: 0.5 }, r: { noul: 7 } } } }));
  const { answers } = await ask({ q: NOUL, r: NOUL, s: NOUL });
  expect(Object.values(answers).map(({ type }) => type)).toEqual(["noul", "unknown", "unknown"]);
});

describe.each(["jev_compatible", "respan-ai"])("%s", (selected) => {
  test("forwards nothing from the clients' own variables", async () => {
    for (const name of [
      "API_KEY",
      "ORG_ID",
      "PROJECT_ID",
      "BASE_URL",
      "ADMIN_KEY",
      "LOG",
      "LOG_LEVEL",
      "DEFAULT_MODEL",
    ]) {
      vi.stubEnv(`OPENAI_${name}`, "ambient");
      vi.stubEnv(`TYPESAFE_${name}`, "ambient");
    }
    vi.stubEnv("OPENAI_CUSTOM_HEADERS", "X-Team: ambient\nAuthorization: Bearer ambient\nAccept: ambient");
    for (const apiKey of [KEY, ""]) {
      const { ask, requests } = await connect(undefined, { selected, apiKey });
      expect((await ask()).kind).toBe("answered");
      expect(requests[0].headers.authorization).toBe(apiKey ? `Bearer ${KEY}` : undefined);
      expect(JSON.stringify(requests)).not.toContain("ambient");
    }
  });

  test("says nothing of this machine in its headers, and shows the exact body", async () => {
    const { ask, judge, requests } = await connect(undefined, { selected });
    await ask({ q: NOUL }, { request: "word ".repeat(400) });
    expect(requests[0].headers).toMatchObject({ "user-agent": "omo-jev-plugin", "content-type": "application/json" });
    expect(Object.keys(requests[0].headers).filter((name) => /^x-|^content-encoding/.test(name))).toEqual([]);
    expect(judge.lastSent().body).toBe(requests[0].raw);
  });

  test("reads JSON that the server does not label", async () => {
    const { ask } = await connect(() => ({ answers: { q: 0.9 }, headers: { "content-type": "text/plain" } }), {
      selected,
    });
    expect((await ask()).answers.q.probability).toBe(0.9);
  });

  test("no part of a secret leaves, wherever it is planted", async () => {
    const token = `ghp_${"Zq7".repeat(12)}`;
    const { ask, requests } = await connect(undefined, {
      selected,
      limits: { stateChars: 100 },
      redactValues: ["Zq7-corp"],
    });
    const state = {
      request: `${"x ".repeat(44)}${token} and more`,
      calls: [{ url: "https://example.test/?token=Zq7", headers: { Authorization: "Zq7" }, [token]: KEY }],
    };
    const questions = {
      q: { type: "noul", instructions: token, criteria: { true: token, false: token } },
      pick: { ...choice([{ name: "Zq7-corp", description: token }]), fitInstructions: token },
      far: { ...SCORE, levels: [token, "b"] },
    };
    expect((await ask(questions, state)).kind).toBe("answered");
    expect(requests[0].raw).not.toMatch(new RegExp(`Zq7|ghp_|${KEY}`));
  });

  test.each([
    ["many options", catalogue(600, "Draw charts")],
    ["long Korean descriptions", catalogue(250, "차트를 그립니다 ".repeat(200))],
  ])("shortlists %s in one request", async (_, options) => {
    const { ask, requests } = await connect(undefined, { selected });
    const { answers } = await ask({ pick: choice(options, "slow postgres indexes") });
    expect(answers.pick.ranked.map(({ name }) => name)).toContain("postgres");
    expect(requests).toHaveLength(1);
  });

  test("learns a smaller server's limits", async () => {
    const refuseLarge = ({ body }) => {
      const size = Object.keys(selected === "respan-ai" ? body.questions : body.questions.pick.criteria).length;
      return size > 26 ? { status: 422 } : {};
    };
    const { ask, requests, warnings } = await connect(refuseLarge, { selected });
    for (const _ of [1, 2]) expect((await ask({ pick: choice(catalogue(80, "Draw")) })).kind).toBe("answered");
    expect(requests).toHaveLength(3);
    expect(warnings).toEqual([]);
  });
});

test.each(["/gateway/v1/systemone", "/judge"])("a Jev endpoint at %s is dialled as written", async (path) => {
  const server = await serve();
  const config = configSchema.parse({ provider: { jev_compatible: { endpoint: server.url } } });
  const judge = connectJudge({
    config,
    env: {},
    target: { ...resolveTarget(config, {}), endpoint: server.url + path },
  });
  await judge.ask({}, { q: NOUL }, new AbortController().signal);
  expect(server.requests[0].path).toBe(path);
});

test("an endpoint variable that is no URL is a fault that names it", async () => {
  const [config, env] = [configSchema.parse({}), { TYPESAFE_BASE_URL: "not a url" }];
  const judge = connectJudge({ config, env, target: resolveTarget(config, env) });
  expect((await judge.ask({}, { q: NOUL }, new AbortController().signal)).fault).toEqual({
    kind: "unreachable",
    message: expect.stringContaining("TYPESAFE_BASE_URL is not a URL"),
  });
});

test("trims descriptions before it drops options", async () => {
  const { ask } = await connect();
  const { answers } = await ask({ pick: choice(catalogue(200, "Draw charts. ".repeat(150))) });
  expect(answers.pick.ranked).toHaveLength(200);
});

test("sends less after a refusal for length", async () => {
  const tooLong = { status: 400, body: { detail: { error_type: "max_tokens_exceeded" } } };
  const { ask } = await connect(({ raw }) => (raw.length > 8000 ? tooLong : {}), { limits: { stateChars: 16_000 } });
  expect((await ask({ q: NOUL }, { request: "word ".repeat(3000) })).answers.q.type).toBe("noul");
});

test("repairs text that the server or the SDK would refuse", async () => {
  const { ask, requests } = await connect(undefined, { limits: { stateChars: 100 } });
  await ask({ q: NOUL }, { lone: "a\ud83d", image: `<image:${"a".repeat(32)}>`, long: "😀".repeat(99) });
  expect(requests[0].body.state).toEqual({
    lone: "a\ufffd",
    image: `<image ${"a".repeat(32)}>`,
    long: `${"😀".repeat(49)}…`,
  });
});

test.each([
  [["use-T1", "other"], "use-T1"],
  [["use-T1", "use-T2", "other"], undefined],
])("among %j a redacted pick is %s", async (names, pick) => {
  const { ask } = await connect(() => ({ answers: { pick: "use-__JEV_REDACTED_0__" } }), { redactPatterns: ["T\\d"] });
  expect((await ask({ pick: choice(names) })).answers.pick).toMatchObject({ type: "choice", pick });
});

test("sends nothing when redaction fails", async () => {
  const { ask, requests, warnings } = await connect(undefined, { redactPatterns: ["(?=(a+)+b)a"] });
  for (const _ of [1, 2]) expect((await ask({ q: NOUL }, { request: "a".repeat(60) })).fault.kind).toBe("redaction");
  expect(requests).toEqual([]);
  expect(warnings).toHaveLength(1);
});
