import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, request as forward } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { proxyFor } from "../../../src/judge/proxy.ts";
import { jev } from "../../support/cli.ts";
import { connect, scratch, scriptedProvider } from "../mcp/connect.ts";

const PASSWORD = "pw%40of-the-proxy";
const CREDENTIALS = `Basic ${btoa("ann:pw@of-the-proxy")}`;
const request = { intent: "read", capabilities: [{ id: "pdf", name: "pdf", description: "Read a PDF", risk: "low" }] };
const agreeing = () => ({ answers: { capability: "pdf" } });

/** Forwards plain HTTP, and refuses every tunnel. */
async function startProxy() {
  const seen = [];
  const note = ({ method, url, headers }) => seen.push([method, url, headers["proxy-authorization"]]);
  const server = createServer((incoming, response) => {
    note(incoming);
    const { method, headers } = incoming;
    const relay = (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers));
    incoming.pipe(forward(incoming.url, { method, headers }, relay));
  }).on("connect", (incoming, socket) => {
    note(incoming);
    socket.end("HTTP/1.1 407 Proxy Authentication Required\r\ncontent-length: 0\r\n\r\n");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { seen, url: `http://ann:${PASSWORD}@127.0.0.1:${server.address().port}` };
}

const decide = (env, place = scratch()) =>
  jev(["cli"], { ...place, env: { JEV_LAYER_TIMEOUT_S: "60", ...env }, stdin: JSON.stringify(request) });

test("the server and the command ask through the proxy, unless NO_PROXY names the judge", async () => {
  const [{ env }, proxy] = await Promise.all([scriptedProvider(agreeing), startProxy()]);
  const { call } = await connect({ ...env, JEV_LAYER_TIMEOUT_S: "60", http_proxy: proxy.url });
  const [served, ...runs] = await Promise.all([
    call("jev_route", request),
    decide({ ...env, HTTP_PROXY: proxy.url.replace("http://", "") }),
    decide({ ...env, HTTP_PROXY: proxy.url, NO_PROXY: ".example.test, 127.0.0.1" }),
  ]);
  expect(served.selected).toBe("pdf");
  for (const { stdout, stderr } of runs) expect([JSON.parse(stdout).selected, stderr]).toEqual(["pdf", ""]);
  expect(proxy.seen).toEqual(Array(2).fill(["POST", env.TYPESAFE_ENDPOINT, CREDENTIALS]));
});

test.each([
  ["refuses the tunnel", (url) => url, /407.*HTTPS_PROXY/, 1],
  ["is no URL", (url) => `${url}:x`, /Invalid URL.*HTTPS_PROXY/, 0],
])(
  "a proxy that %s is named by its variable, and its password stays out of everything",
  async (_, as, reason, tunnels) => {
    const [{ env, judge }, proxy, place] = [await scriptedProvider(agreeing), await startProxy(), scratch()];
    // On the loopback judge's port, but not by a name that is always dialled directly.
    const host = `[::ffff:7f00:1]:${new URL(judge.url).port}`;
    const settings = { TYPESAFE_ENDPOINT: `https://${host}/v1/systemone`, HTTPS_PROXY: as(proxy.url), JEV_DEBUG: "1" };
    const { stdout, stderr } = await decide({ ...env, ...settings }, place);
    expect(JSON.parse(stdout).fallback.reason).toMatch(reason);
    expect(proxy.seen).toEqual(Array(tunnels).fill(["CONNECT", host, CREDENTIALS]));

    const log = readFileSync(join(place.home, ".cache/omo-jev-plugin/debug/debug.log"), "utf8");
    expect(log).toMatch(/Started jev cli.*Error in a request to the judge.* at .*dist\/proxied-fetch\.js/s);
    const cases = readFileSync(join(place.cwd, ".jev/replay/cases.jsonl"), "utf8");
    expect(stdout + stderr + log + cases).not.toMatch(new RegExp(`of-the-proxy|${CREDENTIALS}`));
  },
);

test.each([
  ["https://judge.test", { HTTPS_PROXY: "a.test:1", https_proxy: "b.test:1" }, "https_proxy"],
  ["https://judge.test", { HTTPS_PROXY: "", HTTP_PROXY: "a.test:1" }, "HTTP_PROXY"],
  ["http://judge.test", { HTTPS_PROXY: "a.test:1" }, undefined],
  ["http://localhost:8080", { HTTP_PROXY: "a.test:1" }, undefined],
  ["http://[::1]:8080", { HTTP_PROXY: "a.test:1" }, undefined],
])("%s with %j goes by %s", (endpoint, env, variable) => {
  expect(proxyFor(endpoint, env)?.variable).toBe(variable);
});
