import type { Browser } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { connect, scriptedProvider } from "../adapters/mcp/connect.ts";
import { launchChromium } from "./chromium.ts";
import { drive } from "./driver.ts";
import { startSite } from "./site.ts";

const ON = { JEV_BROWSER_FAST_PATH: "1" };
let browser: Browser;

beforeAll(async () => {
  browser = await launchChromium();
}, 60_000);
afterAll(() => browser?.close());

async function open(path?: string) {
  const site = await startSite();
  const page = await browser.newPage({ viewport: { width: 800, height: 600 } });
  onTestFinished(() => page.close());
  if (path) await page.goto(site.url + path);
  return { site, page };
}

/** Picks, for each request in turn, the offered action whose id ends as given. It shows nothing of a model's skill. */
function picking(...endings: (string | { status: number })[]) {
  return scriptedProvider(({ body }) => {
    const ending = endings.shift() ?? "handoff";
    if (typeof ending !== "string") return ending;
    const [id = "", question] = Object.entries(body.questions).find(([, { type }]) => type === "choice") ?? [];
    return { answers: { [id]: Object.keys(question?.criteria ?? {}).find((it) => it.endsWith(ending)) ?? "__none__" } };
  });
}

test("follows the visible link, not its hidden or scripted twins", async () => {
  const { site, page } = await open("/");
  const decision = await drive(page, await connect(ON))("Open the pricing plans");
  expect(decision).toMatchObject({ status: "needs_confirmation", browser_action: { target_id: "pricing" } });
  expect(site.visits).toEqual(["/", "/pricing"]);
});

test("sets a native select", async () => {
  const { page } = await open("/pricing");
  await drive(page, await connect(ON))("Pay in Korean won");
  expect(await page.inputValue("#currency")).toBe("krw");
});

test("goes from a blank page to the checkout, with a receipt for each step", async () => {
  const { site, page } = await open();
  const { env } = await picking("%2F", ":pricing", ":chf", "scroll:down", ":checkout", "handoff");
  const server = await connect({ ...ON, ...env });
  const step = drive(page, server);
  const operations = [];
  for (let count = 0; count < 6; count++) {
    const { browser_action } = await step("Buy a plan in Swiss francs", { start_url: site.url });
    operations.push(browser_action?.operation);
  }
  expect(operations).toEqual(["navigate", "navigate", "select", "scroll", "navigate", "handoff"]);
  expect(site.visits).toEqual(["/", "/pricing", "/checkout"]);
  expect(server.records().filter(({ record_type }) => record_type === "execution_receipt")).toHaveLength(5);
});

test("a denied action is not run, and not proposed again", async () => {
  const { site, page } = await open("/account");
  const server = await connect(ON);
  const step = drive(page, server, () => false);
  const first = await step("Delete the customer account");
  expect(first.browser_action).toMatchObject({ id: "browser:click:delete", consequential: true });
  const second = await step("Delete the customer account");
  expect(second.browser_action?.operation ?? "handoff").toBe("handoff");
  expect(site.visits).toEqual(["/account"]);
  expect(server.records()[1]).toMatchObject({ correlation_id: first.correlation_id, host: { status: "not_started" } });
});

test("recovers from a provider's error and from a button that does nothing", async () => {
  const { site, page } = await open("/invoices");
  const { env, judge } = await picking({ status: 500 }, ":broken", ":mirror");
  const step = drive(page, await connect({ ...ON, ...env }));
  expect(await step("Get the invoice")).toMatchObject({ fallback: { type: "provider_error" }, browser_action: null });
  expect((await step("Get the invoice")).selected).toBe("browser:click:broken");
  await step("Get the invoice");
  expect(JSON.stringify(judge.requests.at(-1)?.body.questions)).not.toContain("click:broken");
  expect(site.visits).toEqual(["/invoices", "/invoice"]);
});
