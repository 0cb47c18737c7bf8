import { join } from "node:path";
import type { Browser, Locator } from "playwright-core";
import { expect, onTestFinished, vi } from "vitest";

const TINT = /^rgba\((59, 167, 255|108, 188, 255), 0\.1\d*\)$/;
/** Runs in the page: the numbers of the lines whose background is the highlight's. */
const TINTED_LINES = `[...document.querySelectorAll(".editor-instance .view-overlays > div")]
  .filter((line) => [...line.children].some((mark) => ${TINT}.test(getComputedStyle(mark).backgroundColor)))
  .map((line) => [...document.querySelectorAll(".editor-instance .margin-view-overlays > div")]
    .find((margin) => margin.style.top === line.style.top)?.textContent)
  .map(Number).sort((one, other) => one - other)`;

/** An editor window, with what a user does in it. */
export async function openWindow(browser: Browser, url: string, userAgent?: string) {
  const page = await browser.newPage({ viewport: { width: 1100, height: 620 }, colorScheme: "light", userAgent });
  page.setDefaultTimeout(30_000);
  /** Saved only if JEV_TEST_SCREENSHOTS names a folder. */
  const screenshot = async (name: string) => {
    const folder = process.env.JEV_TEST_SCREENSHOTS;
    if (folder) await page.screenshot({ path: join(folder, `${name}.png`) });
  };
  onTestFinished(async ({ task }) => {
    if (task.result?.state === "fail") await screenshot(`failed-${task.id}`);
    await page.close();
  });
  // code-server now and then opens a workspace file with no folders at all. Its own explorer tells, not our view.
  const load = async () => {
    await page.goto(url);
    await page.locator(".explorer-folders-view").getByRole("treeitem").first().waitFor({ timeout: 15_000 });
  };
  await vi.waitFor(load, 60_000);
  const pane = page.locator(".pane", { has: page.locator(".pane-header h3", { hasText: "Context Explorer" }) });
  const named = (list: Locator, name: string) =>
    list.getByRole("treeitem").filter({ has: page.getByText(name, { exact: true }) });
  const row = (name: string) => named(pane, name);
  const file = (name: string) => named(page.locator(".explorer-folders-view"), name);
  const line = (text: string) => page.locator(".editor-instance .view-line", { hasText: text });
  const labels = (items: Locator) => items.evaluateAll((all) => all.map((item) => item.ariaLabel?.trim()));
  const drag = async (from: [number, number], to: [number, number]) => {
    await page.mouse.move(...from);
    await page.mouse.down();
    await page.mouse.move(...to);
    await page.mouse.up();
  };
  /** Clicks a button that shows while the pointer is on a row, or on the view's heading. */
  const press = async (holder: Locator, name: string) => {
    await holder.hover();
    await holder.getByRole("button", { name }).click();
  };

  return {
    page,
    pane,
    row,
    file,
    line,
    screenshot,
    rows: () => labels(pane.getByRole("treeitem")),
    tinted: () => page.evaluate<number[]>(TINTED_LINES),
    notices: () => page.locator(".notification-list-item-message").allTextContents(),
    status: (text: string | RegExp) => page.locator(".statusbar-item", { hasText: text }),
    answer: (name: string) => page.locator(".monaco-dialog-box").getByRole("button", { name }).click(),
    pick: (text: string) => page.locator(".quick-input-list .monaco-list-row", { hasText: text }).click(),
    press,
    /** The editor drops a click that comes while it redraws the tree, as it does after each of the agent's requests. */
    async remove(name: string, button = "Remove from Context") {
      await row(name).waitFor();
      await vi.waitFor(async () => {
        if (await row(name).isVisible()) await press(row(name), button);
        await row(name).waitFor({ state: "detached", timeout: 5_000 });
      }, 60_000);
    },
    /** Opens a row's file. */
    open: (name: string) =>
      vi.waitFor(async () => {
        await row(name).click();
        await page.locator(".tab.active", { hasText: name }).waitFor({ timeout: 5_000 });
      }, 60_000),
    /** Runs one of our commands from the palette, which closes if a view takes the focus as it loads. */
    command: (title: string) =>
      vi.waitFor(async () => {
        const timeout = 5_000;
        await page.keyboard.press("F1");
        await page.locator(".quick-input-box input").fill(`>Context Explorer: ${title}`, { timeout });
        await page.locator(".quick-input-list .monaco-list-row", { hasText: title }).first().click({ timeout });
      }, 60_000),
    /** Clicks one row, takes the `arrows` from there, and presses `key`, until the row `gone` has left. */
    async removeByKey(clicked: string, { arrows = [], key = "Delete", gone = clicked } = {}) {
      await row(gone).waitFor();
      await vi.waitFor(async () => {
        if (!(await row(gone).isVisible())) return;
        await row(clicked).click();
        await row(clicked).and(page.locator(".focused.selected")).waitFor({ timeout: 5_000 });
        for (const arrow of arrows) await page.keyboard.press(arrow);
        await row(gone).and(page.locator(".monaco-list:focus .focused")).waitFor({ timeout: 5_000 });
        await page.keyboard.press(key);
        await row(gone).waitFor({ state: "detached", timeout: 10_000 });
      }, 90_000);
    },
    async menu(target: Locator, name: string) {
      await target.click({ button: "right", position: { x: 40, y: 8 } });
      const item = page.getByRole("menuitem", { name, exact: true });
      // A menu ignores the mouse's buttons for a moment after it opens.
      await item.hover();
      await page.keyboard.press("Enter");
      await item.waitFor({ state: "hidden" });
    },
    /** Selects `count` whole lines, from the one that holds `text`. */
    async select(text: string, count: number) {
      await line(text).click();
      await page.keyboard.press("Home");
      for (let done = 0; done < count; done++) await page.keyboard.press("Shift+ArrowDown");
    },
    /** The view starts closed, and opens to five rows. Rows out of sight are not in the page. */
    async showView(sidebarWidth = 380) {
      const header = pane.locator(".pane-header");
      if ((await header.getAttribute("aria-expanded")) === "false") await header.click();
      await expect.poll(async () => (await pane.boundingBox())?.height).toBeGreaterThan(100);
      const { x, y, width } = await pane.boundingBox();
      await drag([x + 100, y], [x + 100, 320]);
      await drag([x + width, 200], [x + sidebarWidth, 200]);
      await expect.poll(async () => (await pane.boundingBox())?.height).toBeGreaterThan(250);
    },
  };
}
