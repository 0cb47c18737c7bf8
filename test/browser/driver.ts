import type { Page } from "playwright-core";
import type { BrowserAction } from "../../src/router/browser/actions.ts";
import type { PageObservation } from "../../src/router/browser/observation.ts";
import type { connect } from "../adapters/mcp/connect.ts";

/** Runs in the page, so it is text: the project is compiled without the DOM's types. */
const OBSERVE = `({
  url: location.href,
  title: document.title,
  visible_text: document.body.innerText,
  scroll: { position: scrollY, max: document.documentElement.scrollHeight - innerHeight },
  targets: [...document.querySelectorAll("a, button, select")].map((element) => {
    const box = element.getBoundingClientRect();
    return {
      id: element.id,
      role: { A: "link", BUTTON: "button", SELECT: "combobox" }[element.tagName],
      name: element.ariaLabel ?? element.textContent,
      href: element.getAttribute("href"),
      visible: element.checkVisibility() && box.bottom > 0 && box.top < innerHeight,
      options: [...(element.options ?? [])].map(({ value, label, selected }) => ({ id: value, label, selected })),
    };
  }),
})`;

/** Plays the harness: it observes, asks for a step, gets approval, executes and records. */
export function drive(page: Page, server: Awaited<ReturnType<typeof connect>>, approve = () => true) {
  const observe = () => page.evaluate<PageObservation>(OBSERVE);
  const past = { executed_actions: [] as string[], blocked_actions: [] as string[] };
  let last = {};
  return async (goal: string, more: object = {}) => {
    const observation = await observe();
    const progress = { ...past, ...last };
    const decision = await server.call("jev_browser_step", { goal, observation, progress, ...more });
    const action: BrowserAction | null = decision.browser_action;
    if (action === null || action.operation === "handoff") return decision;

    const allowed = !action.consequential || approve();
    if (allowed) await execute(page, action);
    past[allowed ? "executed_actions" : "blocked_actions"].push(action.id);
    const status = allowed ? "completed" : "not_started";
    const changed = JSON.stringify(await observe()) !== JSON.stringify(observation);
    last = { last_action: action.id, last_result: { status, changed } };
    const { correlation_id } = decision;
    await server.call("jev_record_execution", { correlation_id, status, capability_id: action.id });
    return decision;
  };
}

async function execute(page: Page, { operation, target_id, option_id, url, direction }: BrowserAction) {
  if (operation === "navigate") await page.goto(url ?? "");
  if (operation === "click") await page.click(`#${target_id}`);
  if (operation === "select") await page.selectOption(`#${target_id}`, option_id);
  if (operation === "scroll") await page.evaluate(`scrollBy(0, ${direction === "up" ? "-" : ""}innerHeight)`);
}
