import { expect, test } from "vitest";
import { offersFor } from "../../src/router/browser/actions.ts";
import type { PageObservation } from "../../src/router/browser/observation.ts";
import { repeatChecker } from "../../src/router/browser/progress.ts";

const url = "https://a.test/";
const offered = (observation: PageObservation, start?: string) =>
  offersFor({ url, ...observation }, start, (text) => text).map(({ action }) => action);
const idsOf = (actions: { id: string }[]) => actions.map(({ id }) => id.replace("browser:", "")).slice(0, -1);
const button = { id: "b", role: "button" };

test.for<[PageObservation, string[]]>([
  [
    { targets: [button, { id: 2, clickable: true }, { id: "c", role: "link", href: "#top" }] },
    ["click:b", "click:2", "click:c"],
  ],
  [{ targets: [{ id: "l", href: "x?y=1" }] }, ["navigate:https%3A%2F%2Fa.test%2Fx%3Fy%3D1:l"]],
  [
    { targets: [{ id: "s", options: ["a", { id: "b", selected: true }, { value: "c" }] }] },
    ["select:s:a", "select:s:c"],
  ],
  [{ tabs: [{ id: 1, active: true }, { id: 2 }], scroll: { position: 5, max: 5 } }, ["switch_tab:2", "scroll:up"]],
  [{ targets: [{ ...button, visible: false }] }, []],
  [{ targets: [{ ...button, disabled: true }] }, []],
  [{ targets: [{ ...button, clickable: false }] }, []],
  [{ targets: [button, button, { id: "t", role: "textbox" }] }, []],
  [
    {
      targets: ["javascript:go()", " JaVaScript:go()", "file:///a", "mailto:a@a.test"].map((href) => ({
        id: href,
        href,
        clickable: true,
      })),
    },
    [],
  ],
])("%j offers %j and the handoff", ([observation, ids]) => {
  expect(idsOf(offered(observation))).toEqual(ids);
});

test("the start page is offered only before browsing, and hidden targets do not use up the limit", () => {
  expect(idsOf(offered({ url: "about:blank" }, url))).toEqual(["navigate:https%3A%2F%2Fa.test%2F"]);
  expect(idsOf(offered({}, "https://b.test/"))).toEqual([]);
  const targets = Array.from({ length: 200 }, (_, id) => ({ ...button, id, visible: id >= 100 }));
  expect(idsOf(offered({ targets }))).toHaveLength(64);
});

const [CLICK, DOWN] = ["browser:click:b", "browser:scroll:down"];

test.for<[Parameters<typeof repeatChecker>[0], string[]]>([
  [{}, []],
  [{ executed_actions: [CLICK, DOWN], last_action: DOWN, last_result: { changed: true } }, [CLICK]],
  [{ last_action: { id: DOWN }, last_result: { status: "completed", changed: false } }, [DOWN]],
  [{ blocked_actions: [DOWN, "browser:handoff"], last_action: CLICK }, [CLICK, DOWN]],
  [{ executed_actions: [{ id: CLICK, page_url: url }] }, [CLICK]],
  [{ executed_actions: [{ id: CLICK, page_url: `${url}?page=1` }] }, []],
])("%j bars %j", ([progress, barred]) => {
  const actions = offered({ targets: [button], scroll: { down: true } });
  expect(actions.filter(repeatChecker(progress, url)).map(({ id }) => id)).toEqual(barred);
});
