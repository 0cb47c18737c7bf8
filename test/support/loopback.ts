import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

/** A server that lasts for the current test and keeps its requests. `answer` may leave one hanging. */
export async function loopback(answer = (response, _request) => void response.end("{}")) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const request = { path: incoming.url, body: await text(incoming).catch(() => "") };
    requests.push(request);
    answer(response, request);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

/** An extension that ends offline mode for the plugin. The host has read the switch by then, and stays offline. */
export const GO_ONLINE = "export default () => { delete process.env.PI_OFFLINE; };";
