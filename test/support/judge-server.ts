import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

interface WireQuestion {
  type: "noul" | "choice" | "score";
  instructions: string;
  criteria: Record<string, string | null> | string[];
}

export interface JudgeRequest {
  path: string;
  headers: IncomingHttpHeaders;
  raw: string;
  body: { model: string; state: unknown; questions: Record<string, WireQuestion> };
}

/**
 * By question id: a noul's probability, a score's level, a choice's label, or probabilities by label.
 * Picking a label also answers its `<id>_fits` with yes. Left out: nouls 0, scores 0, choices `__none__`.
 */
export type TerseAnswers = Record<string, number | string | Record<string, number>>;

export interface JudgeReply {
  answers?: TerseAnswers;
  /** With `body`, a raw reply. A string goes out as it is, anything else as JSON. */
  status?: number;
  body?: unknown;
  headers?: Record<string, string>;
  delayMs?: number;
  /** `hang` sends nothing, `trickle` starts a body and never ends it, `reset` drops the connection. */
  fail?: "hang" | "trickle" | "reset";
}

export type JudgeHandler = (request: JudgeRequest) => JudgeReply | undefined | Promise<JudgeReply | undefined>;

export interface JudgeServer {
  url: string;
  /** Every POST, refused ones too. */
  requests: JudgeRequest[];
  /** The headers of each keep-warm HEAD. */
  pings: IncomingHttpHeaders[];
  close(): Promise<void>;
}

/** A scripted judge on loopback. It refuses what the providers are known to refuse, and judges nothing. */
export async function startJudgeServer(handler: JudgeHandler = () => ({})): Promise<JudgeServer> {
  const requests: JudgeRequest[] = [];
  const pings: IncomingHttpHeaders[] = [];
  const server = createServer(async (incoming, response) => {
    if (incoming.method !== "POST") {
      pings.push(incoming.headers);
      response.writeHead(405, { "content-length": 0 }).end();
      return;
    }
    const raw = await text(incoming).catch(() => undefined);
    if (raw === undefined) return;
    const request = { path: incoming.url ?? "", headers: incoming.headers, raw, body: JSON.parse(raw) };
    requests.push(request);
    await send(response, request, refusal(request) ?? (await handler(request)) ?? {});
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    pings,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
    },
  };
}

async function send(response: ServerResponse, request: JudgeRequest, reply: JudgeReply): Promise<void> {
  if (reply.delayMs) await sleep(reply.delayMs, undefined, { ref: false });
  if (reply.fail === "reset") response.destroy();
  if (reply.fail === "trickle") response.writeHead(200, { "content-type": "application/json" }).write('{"answers":');
  if (reply.fail) return;
  const status = reply.status ?? 200;
  const body = reply.body ?? (status === 200 ? wellFormedReply(request, reply.answers) : { detail: "scripted fault" });
  const type = typeof body === "string" ? "text/html" : "application/json";
  response.writeHead(status, { "content-type": type, ...reply.headers });
  response.end(typeof body === "string" ? body : JSON.stringify(body));
}

function wellFormedReply({ body, raw }: JudgeRequest, terse: TerseAnswers = {}): object {
  const answer = (id: string, { type, criteria }: WireQuestion): object => {
    const given = terse[id];
    if (type === "noul") {
      const pick = terse[id.replace(/_fits$/, "")];
      return { type, noul: given ?? (pick === undefined || pick === "__none__" ? 0 : 1) };
    }
    const weights = typeof given === "object" ? given : { [given ?? (type === "choice" ? "__none__" : 0)]: 1 };
    const entries = Object.keys(criteria).map((label) => [label, weights[label] ?? 0] as const);
    const probabilities = Object.fromEntries(entries);
    if (type === "score")
      return { type, probabilities, score: entries.reduce((sum, [i, p]) => sum + Number(i) * p, 0) };
    return { type, probabilities, choice: entries.toSorted((a, b) => b[1] - a[1])[0]?.[0] };
  };
  return {
    model: body.model,
    answers: Object.fromEntries(Object.entries(body.questions).map(([id, question]) => [id, answer(id, question)])),
    usage: { input_tokens: Math.ceil(raw.length / 4), output_tokens: 0 },
  };
}

function refusal({ path, body, raw }: JudgeRequest): JudgeReply | undefined {
  const questions = Object.values(body.questions);
  const refuse = (detail: unknown): JudgeReply => ({ status: 400, body: { detail } });
  if (!/(?<!\/v1)\/v1\/systemone$|\/decisions$/.test(path)) return { status: 404, body: { detail: "Not Found" } };
  if (path.endsWith("/decisions") || body.model.startsWith("respan/")) {
    const types = body.model.startsWith("respan/span-02") ? ["noul", "choice"] : ["noul"];
    const plain = questions.every(({ type, instructions }) => types.includes(type) && typeof instructions === "string");
    if (plain && typeof body.state === "string") return undefined;
    return { status: 400, body: { error: { message: "Only string state and plain nouls are accepted", code: 400 } } };
  }
  // JSON.stringify escapes a surrogate only when it stands alone.
  if (/\\ud[89a-f]/i.test(raw.replaceAll("\\\\", ""))) return refuse({ error_type: "api_usage_error" });
  for (const { type, criteria } of questions) {
    const count = Object.keys(criteria ?? {}).length;
    if (type === "choice" && count > 255) return refuse("Too many options. Must have at most 255 options.");
    if (type === "score" && count > 10) return refuse("Too many score levels. Must have at most 10 levels.");
  }
  // A stand-in for the tokenizer: four bytes a token.
  const tokens = (value: unknown): number => Buffer.byteLength(JSON.stringify(value)) / 4;
  const tooLong = tokens(body) > 64_000 || questions.some((question) => tokens([body.state, question]) > 32_000);
  return tooLong ? refuse({ error_type: "max_tokens_exceeded" }) : undefined;
}
