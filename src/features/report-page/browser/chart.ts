// The size of each prompt, the part of it that came from the cache, and the cache's breaks.
import uPlot from "uplot";
import { withCommas } from "../../../lib/text/words.ts";
import type { ContextPoint } from "../data.ts";
import { element } from "./dom.ts";
import { compact, dotted, type When } from "./words.ts";

const HEIGHT = 240;
const FONT = "12px system-ui, sans-serif";
const HINT = "Point at the chart, or use the arrow keys. A click or Enter opens that request.";
/** Page Up and Page Down cross the chart in this many presses. */
const PAGES = 10;

export interface Chart {
  readonly root: HTMLElement;
  destroy(): void;
}

export function breakText({ tokens, after }: NonNullable<ContextPoint["cacheBreak"]>): string {
  return `${withCommas(tokens)} tokens read afresh${after ? `, after ${after}` : ""}`;
}

function pointText({ request, time, tokens, cached, cacheBreak }: ContextPoint, when: When): string {
  const size = `${withCommas(tokens)} tokens, ${Math.floor((100 * cached) / tokens)}% from the cache`;
  return dotted(`Request ${request}`, when(time), size, cacheBreak && `cache break: ${breakText(cacheBreak)}`);
}

/** Read at each draw, so that the canvas follows the theme. */
const colour = (name: string) => (): string => getComputedStyle(document.body).getPropertyValue(`--${name}`);

function optionsFor(
  points: readonly ContextPoint[],
  when: When,
  onCursor: (index: number | undefined) => void,
): uPlot.Options {
  const axis = { stroke: colour("muted"), font: FONT, ticks: { show: false } };
  const timeAt = (index: number): string => when(points[Math.floor(index)]?.time) || String(Math.floor(index) + 1);
  return {
    width: 0,
    height: HEIGHT,
    // Room for half of the last label.
    padding: [12, 44, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false, y: false }, points: { show: false } },
    scales: { x: { time: false }, y: { range: (_plot, _least, most) => [0, most * 1.08] } },
    axes: [
      {
        ...axis,
        size: 28,
        space: 100,
        grid: { show: false },
        values: (_plot, ticks) => ticks.map(timeAt).map((label, at, all) => (label === all[at - 1] ? "" : label)),
      },
      { ...axis, size: 48, grid: { stroke: colour("line"), width: 1 }, values: (_plot, ticks) => ticks.map(compact) },
    ],
    series: [
      {},
      { fill: colour("chart-fill"), width: 0, points: { show: false } },
      { stroke: colour("accent"), width: 2, points: { show: false } },
      { paths: () => null, points: { show: true, size: 10, width: 2, stroke: colour("panel"), fill: colour("break") } },
    ],
    hooks: { setCursor: [({ cursor }) => onCursor(cursor.idx ?? undefined)] },
  };
}

export function contextChart(
  points: readonly ContextPoint[],
  when: When,
  openRequest: (number: number) => void,
): Chart {
  const readout = element("p", "readout muted", HINT);
  readout.ariaLive = "polite";
  const area = element("div", "chart");
  area.tabIndex = 0;
  area.role = "application";
  area.ariaLabel = `Context size over ${points.length} calls to the model. ${HINT}`;
  let current: number | undefined;
  const select = (index: number | undefined): void => {
    current = index;
    const point = points[index ?? -1];
    readout.textContent = point ? pointText(point, when) : HINT;
  };
  const open = (): void => {
    const point = points[current ?? -1];
    if (point) openRequest(point.request);
  };
  const data: uPlot.AlignedData = [
    points.map((_, index) => index),
    points.map(({ cached }) => cached),
    points.map(({ tokens }) => tokens),
    points.map(({ tokens, cacheBreak }) => (cacheBreak ? tokens : null)),
  ];
  const plot = new uPlot(optionsFor(points, when, select), data, area);
  plot.over.addEventListener("click", open);
  area.addEventListener("keydown", (event) => {
    if (event.key === "Enter") open();
    const index = indexAfter(event.key, current ?? -1, points.length);
    if (index !== undefined) {
      plot.setCursor({ left: plot.valToPos(index, "x"), top: 0 });
      // Several calls may share a pixel.
      select(index);
    }
    if (index !== undefined || event.key === "Enter") event.preventDefault();
  });

  const resizes = new ResizeObserver(() => plot.setSize({ width: area.clientWidth, height: HEIGHT }));
  resizes.observe(area);
  const theme = matchMedia("(prefers-color-scheme: dark)");
  theme.onchange = () => plot.redraw();
  const key = (name: string, label: string): HTMLElement =>
    element("span", "labelled", element("span", `key ${name}`), label);
  const legend = element(
    "p",
    "legend",
    key("size", "Tokens in each call to the model"),
    key("cached", "Read from the cache"),
    key("break", "Cache break"),
  );
  return {
    root: element("div", "", legend, area, readout),
    destroy() {
      resizes.disconnect();
      theme.onchange = null;
      plot.destroy();
    },
  };
}

/** Undefined for a key that does not move the cursor. */
function indexAfter(key: string, index: number, length: number): number | undefined {
  const page = Math.ceil(length / PAGES);
  const steps: Record<string, number> = {
    ArrowLeft: -1,
    ArrowRight: 1,
    PageUp: -page,
    PageDown: page,
    Home: -length,
    End: length,
  };
  const step = steps[key];
  return step === undefined ? undefined : Math.min(length - 1, Math.max(0, index + step));
}
