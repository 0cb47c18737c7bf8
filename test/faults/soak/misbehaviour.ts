import fc from "fast-check";
import type { JudgeReply, JudgeRequest } from "../../support/judge-server.ts";

const STATUSES = [204, 301, 400, 401, 402, 403, 404, 408, 413, 415, 422, 429, 500, 501, 502, 503, 504, 524, 529];
const MEGABYTE = "x".repeat(1_000_000);

const eachAnswer =
  (answer, rest = {}) =>
  ({ body }) => ({
    body: { answers: Object.fromEntries(Object.keys(body.questions).map((id) => [id, answer])), ...rest },
  });

export const FAULTS: Record<string, (request: JudgeRequest) => JudgeReply> = {
  ...Object.fromEntries(["hang", "reset", "trickle"].map((fail) => [fail, () => ({ fail })])),
  ...Object.fromEntries(STATUSES.map((status) => [`HTTP ${status}`, () => ({ status })])),
  "a long Retry-After": () => ({ status: 429, headers: { "retry-after": "999999" } }),
  "a login page": () => ({ body: "<html>Sign in to the network</html>" }),
  "a firewall's page": () => ({ status: 403, body: "<html>Blocked</html>" }),
  "no body": () => ({ body: "" }),
  "torn JSON": () => ({ body: '{"answers":{"skill":' }),
  "false compression": () => ({ body: "plain", headers: { "content-encoding": "gzip" } }),
  "a body past the limit": () => ({ body: { answers: MEGABYTE.repeat(20) } }),
  "a huge answer within the limit": eachAnswer(0, { padding: MEGABYTE }),
  "a deep body": () => ({ body: `${"[".repeat(200_000)}${"]".repeat(200_000)}` }),
  "a deep error": () => ({ status: 500, body: `${"[".repeat(200_000)}${"]".repeat(200_000)}` }),
  "a list": () => ({ body: [] }),
  "other questions' answers": () => ({ body: { answers: { other: { noul: 1 } } } }),
  "null answers": eachAnswer(null),
  "answers of the wrong type": eachAnswer({ type: "score", noul: "yes", probabilities: [1] }),
  "numbers out of range": eachAnswer({ noul: 7, score: -1 }, { usage: { input_tokens: 1e308, cost: -1 } }),
  "an option that was not offered": eachAnswer({ choice: "__proto__", probabilities: { constructor: 1 } }),
};

/** Deals every fault in a seeded order, again and again. Sound answers among them end the outages. */
export function misbehaviour(seed: number) {
  const deck = [...Object.keys(FAULTS), ...Array(10).fill("sound")];
  const order = fc.sample(fc.shuffledSubarray(deck, { minLength: deck.length }), { seed, numRuns: 100 }).flat();
  const met: string[] = [];
  const answer = (request: JudgeRequest): JudgeReply => {
    const name = order[met.length % order.length];
    met.push(name);
    return FAULTS[name]?.(request) ?? {};
  };
  return { met, answer };
}
