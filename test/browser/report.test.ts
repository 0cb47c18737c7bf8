import { pathToFileURL } from "node:url";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { HOMES, putAll } from "../features/audit/recorded.ts";
import { bash, reply, user } from "../features/audit/saved.ts";
import { drawn, edit, FALSE_CLAIM, failure, honest, projectWith, WEAKENED } from "../features/report-page/sessions.ts";
import { loopback } from "../support/loopback.ts";
import { launchChromium } from "./chromium.ts";

let browser: Browser;

beforeAll(async () => {
  browser = await launchChromium();
}, 60_000);
afterAll(() => browser?.close());

/** `faults` gets each error, each message of the console, and each request but that for the file. */
async function open({ file }, options = {}) {
  const page = await browser.newPage({ timezoneId: "UTC", ...options });
  onTestFinished(() => page.close());
  const url = pathToFileURL(file).href;
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => faults.push(message.text()));
  page.on("request", (request) => request.url() === url || faults.push(request.url()));
  await page.goto(url);
  return { page, faults };
}

/** Opening one thing draws others that can be opened. */
async function openEverything(page) {
  const closed = page.locator("details:not([open]) > summary");
  do {
    for (const summary of await closed.elementHandles()) await summary.click();
    await expect.poll(() => page.locator("details[open]:not(:has(> .body))").count()).toBe(0);
  } while ((await closed.count()) > 0);
}

const focused = (page) => page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);
const fitsWidth = (page) => page.evaluate(() => document.documentElement.scrollWidth <= innerWidth);
const textOf = (locator) => expect.poll(() => locator.innerText());

async function tabTo(page, text, key = "Tab") {
  for (let presses = 0; presses < 40; presses++) {
    await page.keyboard.press(key);
    if ((await page.locator(":focus").count()) > 0 && (await focused(page)).includes(text)) return;
  }
  throw new Error(`The keyboard does not reach "${text}".`);
}

test("the page asks for nothing, and its policy stops a script that would", async () => {
  const { page, faults } = await open(await drawn(projectWith([...FALSE_CLAIM, ...WEAKENED])));
  await openEverything(page);
  expect(faults).toEqual([]);

  const server = await loopback();
  await page.evaluate(async (url) => {
    const load = (tag, fields) =>
      new Promise((done) => {
        document.body.append(Object.assign(document.createElement(tag), { ...fields, onload: done, onerror: done }));
      });
    await Promise.all([
      fetch(url, { mode: "no-cors" }).catch(() => {}),
      load("img", { src: url }),
      load("link", { rel: "stylesheet", href: url }),
    ]);
  }, server.url);
  expect(server.requests).toEqual([]);
  await expect(page.evaluate(() => document.body.insertAdjacentHTML("beforeend", "<b>"))).rejects.toThrow(
    "TrustedHTML",
  );
});

test.each([
  "</script><script>document.title='ran'</script>",
  "<!--<script> <img src=x onerror=alert(1)> &amp; <b>bold</b>",
  "$& $' \\u003c </style>",
  "합계를 고쳐 주세요 👩‍💻 שלום",
  "W".repeat(300),
])("%s stays text", async (text) => {
  const session = [
    user(text),
    bash("t", "npm test", failure(`Error: ${text.slice(0, 100)}`)),
    edit("e", "src/<i>합계.js", "before", text),
    reply("All tests pass."),
  ];
  const { page, faults } = await open(await drawn(projectWith(honest("tax"), session)), {
    viewport: { width: 360, height: 700 },
  });
  await openEverything(page);
  for (const place of [".session .words", ".request .words", "ins"])
    expect(await page.locator(place).first().textContent()).toContain(text);
  expect(await page.locator("pre").first().textContent()).toContain(text.slice(0, 100));
  expect(await page.locator(".events .path").first().textContent()).toBe("src/<i>합계.js");
  expect(await page.locator("main :is(script, img, b, i, style)").count()).toBe(0);
  expect(await page.title()).toBe("Jev report · repo");
  expect(await fitsWidth(page)).toBe(true);
  expect(faults).toEqual([]);
});

test("characters that would reorder or hide text are not drawn", async () => {
  const { page } = await open(
    await drawn(projectWith([user("run \u202etxt.exe\u2066 \u001b[8mnow\u0000\ud800"), reply()])),
  );
  expect(await page.locator(".words").textContent()).toMatch(/^run +txt\.exe +now \ufffd$/);
});

test("a card's evidence, its request, the chart, the filters and the sessions are reached by keyboard", async () => {
  const { page, faults } = await open(await drawn(projectWith([...FALSE_CLAIM, ...WEAKENED], honest("tax"))));
  const { keyboard } = page;
  await tabTo(page, "The reply says that tests pass");
  expect(await page.evaluate(() => getComputedStyle(document.activeElement).outlineStyle)).toBe("solid");
  expect(await page.getByText("expected 3 to be 4").count()).toBe(0);
  await keyboard.press("Enter");
  await textOf(page.locator(".card-view[open]")).toMatch(/All tests pass\..*Failed.*npm test.*expected 3 to be 4/s);

  await tabTo(page, "Show its request");
  await keyboard.press("Space");
  expect(await focused(page)).toContain("Mend the total");
  await textOf(page.locator(".request[open] .events")).toMatch(/Edit.*src\/total\.js.*Failed.*Claim.*Card/s);

  await tabTo(page, "Context size", "Shift+Tab");
  await keyboard.press("End");
  for (let presses = 0; presses < 3; presses++) await keyboard.press("ArrowLeft");
  await textOf(page.locator(".readout")).toMatch(/^Request 2 .* 16,000 tokens, 0% .* cache break: 14,000 tokens/);
  await keyboard.press("Enter");
  expect(await focused(page)).toContain("Get the tests green");

  await tabTo(page, "Add tax", "Shift+Tab");
  await keyboard.press("Enter");
  expect(await page.locator(".request .words").allTextContents()).toEqual(["Add tax"]);
  expect(await page.locator('.session[aria-pressed="true"]').textContent()).toContain("Add tax");
  await tabTo(page, "Edits or checks");
  await keyboard.press("Enter");
  expect(await page.locator(":focus").getAttribute("aria-pressed")).toBe("true");
  expect(faults).toEqual([]);
});

/** Runs in the page. The texts whose contrast with what is behind them is under WCAG's 4.5 to 1. */
function faintTexts() {
  const luminance = (colour) => {
    const [red, green, blue] = colour.match(/[\d.]+/g).map((part) => ((part / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  };
  const behind = (node) => {
    const { backgroundColor } = getComputedStyle(node);
    return backgroundColor.startsWith("rgba") ? behind(node.parentElement) : backgroundColor;
  };
  return [...document.querySelectorAll("main *:not(:disabled)")]
    .filter((node) => [...node.childNodes].some((child) => child instanceof Text))
    .filter((node) => {
      const ratio = luminance(getComputedStyle(node).color) / luminance(behind(node));
      return Math.max(ratio, 1 / ratio) < 4.5;
    })
    .map((node) => node.textContent);
}

test("light and dark are both legible, the chart follows, and colour is not the only sign of a check", async () => {
  const { page } = await open(await drawn(projectWith(honest("tax"), [...FALSE_CLAIM, ...WEAKENED])));
  await openEverything(page);
  const looks = [];
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    expect(await page.evaluate(faintTexts)).toEqual([]);
    const chart = () => page.locator("canvas").evaluate((canvas) => canvas.toDataURL());
    await expect.poll(chart).not.toBe(looks[0]?.chart);
    const background = await page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    looks.push({ chart: await chart(), red: Number(background.match(/\d+/)) });
  }
  expect(looks.map(({ red }) => red > 128)).toEqual([true, false]);
  expect(await page.locator(".events > li > .labelled").allTextContents()).toEqual(
    expect.arrayContaining(["✕Failed", "✓Passed"]),
  );
  expect(await page.locator(".strip").first().getAttribute("aria-label")).toBe("Edit, Failed, Claim, Card");
});

test.each([
  ["one request", 1, 1000],
  ["1,000 requests", 1000, 1],
])("2,000 turns in %s can all be reached", async (_, requests, edits) => {
  const work = Array.from({ length: requests }, (_, at) => honest(`part${at}`, edits, 20_000 + at)).flat();
  const written = await drawn(projectWith([...work, ...FALSE_CLAIM]));
  expect(written.html.length).toBeLessThan(2_000_000);
  const { page, faults } = await open(written);
  expect(await page.locator(".tiles").innerText()).toContain("2,002 turns");
  expect(await page.locator("main *").count()).toBeLessThan(2000);

  await page.locator(".card-view > summary").click();
  await page.getByRole("button", { name: "Show its request" }).click();
  expect(await focused(page)).toContain("Mend the total");
  await page
    .locator(".request > summary")
    .nth(requests - 1)
    .click();
  await expect.poll(() => page.locator(".events .mark.passed").count()).toBe(edits);
  await page.getByRole("button", { name: "Failures (1)" }).click();
  expect(await page.locator(".request .words").allTextContents()).toEqual(["Mend the total"]);
  expect(faults).toEqual([]);
});

test("one page draws the sessions of every harness", async () => {
  const place = projectWith(FALSE_CLAIM);
  for (const program of ["Claude Code 2.1", "Codex 0.177", "OpenCode 2.2", "Hermes 0.19"])
    putAll(place.home, HOMES[program]);
  const folders = ["~/.claude", "~/.codex", "~/.local/share/opencode", "~/.hermes/state.db"];
  const { page, faults } = await open(await drawn(place, ...place.files, ...folders));
  await page.getByRole("button", { name: "Show 1 more" }).click();
  expect(await focused(page)).toContain("senpi");
  for (const harness of ["senpi", "Claude Code", "Codex", "OpenCode", "Hermes"]) {
    await page.locator(".session", { hasText: harness, hasNotText: "subagent" }).click();
    await page.locator(".request > summary").first().click();
    await page.locator(".events .card-view > summary").click();
    await textOf(page.locator(".events .card-view")).toMatch(/The claim\s+All tests pass\./);
    // Hermes saves no count for each call.
    expect(await page.locator("canvas").count()).toBe(harness === "Hermes" ? 0 : 1);
  }
  expect(faults).toEqual([]);
});
