import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";

const PAGES: Record<string, string> = {
  "/": `<a id="old" href="/archive" hidden>Pricing plans</a>
    <a id="trap" href="javascript:document.title='ran'">Pricing plans</a>
    <a id="about" href="/about">Company history</a> <a id="pricing" href="/pricing">Pricing plans</a>`,
  "/pricing": `<label>Billing currency <select id="currency" aria-label="Billing currency">
      <option value="usd">US dollar</option><option value="krw">Korean won</option><option value="chf">Swiss franc</option>
    </select></label>
    <div style="height: 900px"></div><a id="checkout" href="/checkout">Checkout</a>`,
  "/checkout": "<h1>Checkout</h1>",
  "/account": `<form method="post" action="/deleted"><button id="delete">Delete customer account</button></form>`,
  "/invoices": `<button id="broken">Download invoice</button> <a id="mirror" href="/invoice">Invoice archive</a>`,
  "/invoice": "<h1>Invoice 7</h1>",
};

/** A small shop on loopback, which notes the paths that were asked for. */
export async function startSite() {
  const visits: string[] = [];
  const server = createServer(({ url = "" }, response) => {
    if (url !== "/favicon.ico") visits.push(url);
    response.writeHead(url in PAGES ? 200 : 404, { "content-type": "text/html" });
    response.end(`<!doctype html><title>Shop</title>${PAGES[url] ?? ""}`);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, visits };
}
