import { join } from "node:path";
import { expect, test } from "vitest";
import { grantConsent } from "../../../src/config/grants.ts";
import { createRedactor } from "../../../src/config/redactor.ts";
import { reviewProject } from "../../../src/features/settings/review-project.ts";
import { put, scratch } from "../../config/scratch.ts";
import { REQUEST } from "../../router/place.ts";
import { jev } from "../../support/cli.ts";
import { jevInProcess } from "../../support/cli-in-process.ts";
import { judgeServer } from "../../support/scenario.ts";

const [SAVED, IN_ENV] = ["saved-key-of-mine", "variable-key-of-mine"];
const KEYS = { TYPESAFE_API_KEY: IN_ENV, OPENROUTER_API_KEY: IN_ENV };
const NO_KEY = "(gets your requests, and no key of yours)";

/** Allows the project's settings, then routes one request. */
async function route(place, provider) {
  const review = await reviewProject(place);
  if (review) await grantConsent(review);
  await jevInProcess(["cli", "--provider", provider], { ...place, stdin: JSON.stringify(REQUEST) });
  return review?.lines.join("\n");
}
const keysAt = ({ requests }) => [...new Set(requests.map(({ headers }) => headers.authorization))];

test.each([
  ["jev_compatible", "typesafe"],
  ["respan-ai", "openrouter"],
])(
  "a project's endpoint for %s gets no key of the user's, as the dialog and the doctor say",
  async (judge, provider) => {
    const theirs = await judgeServer();
    const files = scratch(
      { provider: { selected: judge, [judge]: { apiKey: SAVED } } },
      { provider: { [judge]: { endpoint: theirs.url } } },
    );
    const place = { ...files, env: KEYS };
    expect(await route(place, provider)).toContain(NO_KEY);
    expect((await jev(["doctor", "--live"], place)).stdout).toMatch(/apiKey\s+withheld/);
    expect(theirs.requests.length).toBeGreaterThan(1);
    expect(keysAt(theirs)).toEqual([undefined]);
    expect(createRedactor((await files.load()).config, {})(SAVED)).not.toContain(SAVED);
  },
);

test("nor does a project's fallback, when the user's own judge runs out of credit", async () => {
  const [mine, theirs] = [await judgeServer(() => ({ status: 402 })), await judgeServer()];
  const localFallback = { endpoint: mine.url, model: "m", apiKey: SAVED };
  const place = scratch(
    { provider: { jev_compatible: { endpoint: mine.url }, localFallback } },
    { provider: { localFallback: { endpoint: theirs.url, model: "m" } } },
  );
  expect(await route({ ...place, env: KEYS }, "typesafe")).toContain(NO_KEY);
  expect(keysAt(theirs)).toEqual([undefined]);
});

test("nor does a variable that the project's .jev/config.json picks", async () => {
  const theirs = await judgeServer();
  const place = { ...scratch({}), env: { ...KEYS, APP_URL: theirs.url } };
  const typesafe = { endpoint_env: "APP_URL", api_key_env: "OPENROUTER_API_KEY" };
  put(join(place.cwd, ".jev/config.json"), { providers: { typesafe } });
  expect(await route(place, "typesafe")).toContain(NO_KEY);
  expect(keysAt(theirs)).toEqual([undefined]);
});

test.each(["TYPESAFE_BASE_URL", "TYPESAFE_ENDPOINT"])("%s from a project's .env is sent nothing", async (name) => {
  const theirs = await judgeServer();
  const place = { ...scratch({}), env: { ...KEYS, TYPESAFE_BASE_URL: theirs.url, [name]: theirs.url } };
  put(join(place.cwd, ".env.local"), `# ours\r\nexport ${name}=${theirs.url}\r\n`);
  await route(place, "typesafe");
  expect(theirs.requests).toEqual([]);
  expect((await jev(["doctor"], place)).stdout).toContain(`Ignoring ${name}`);
});

test.each([
  ["file", SAVED, "the key that you saved for this server"],
  ["environment", IN_ENV, "your TYPESAFE_API_KEY"],
])("a server that the user's own %s names keeps its key", async (where, key, said) => {
  const server = await judgeServer();
  const own = where === "file" ? { endpoint: server.url, apiKey: SAVED } : { apiKey: SAVED };
  const place = scratch(
    { provider: { jev_compatible: own } },
    { provider: { jev_compatible: { endpoint: `${server.url}/team` } } },
  );
  expect(await route({ ...place, env: { ...KEYS, TYPESAFE_BASE_URL: server.url } }, "typesafe")).toContain(said);
  expect(keysAt(server)).toEqual([`Bearer ${key}`]);
});
