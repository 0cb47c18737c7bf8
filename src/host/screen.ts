import wrapAnsi from "wrap-ansi";
import { inert, oneLine } from "../text/terminal.ts";
import type { Host, HostContext, Theme } from "./api.ts";

/** How a saved entry looks in the history: a heading, then any details. */
export interface Look {
  readonly tone: "dim" | "warning";
  readonly heading: string;
  readonly details?: readonly string[];
}

const DETAIL_INDENT = "  ";
const GREETING_WIDGET = "jev:greeting";

/** A passing message for the user. Without a UI it goes to stderr, since stdout belongs to the host. */
export function tell(context: HostContext, level: "info" | "warning", ...lines: readonly string[]): void {
  const text = lines.map(inert).join("\n");
  if (context.hasUI) context.ui.notify(text, level);
  else process.stderr.write(`${text}\n`);
}

/**
 * The startup lines. In a terminal they stand above the editor until `clearGreeting`: there one notice replaces the
 * last, and senpi's own follows ours before the first frame.
 */
export function showGreeting(context: HostContext, lines: readonly string[]): void {
  if (lines.length === 0) return;
  if (context.mode === "tui") context.ui.setWidget(GREETING_WIDGET, lines.map(oneLine));
  else tell(context, "info", ...lines);
}

export function clearGreeting(context: HostContext): void {
  if (context.mode === "tui") context.ui.setWidget(GREETING_WIDGET, undefined);
}

/** Hosts stop with an error on a line wider than the terminal, and a Korean syllable takes two columns. */
export function drawLook({ tone, heading, details = [] }: Look, theme: Theme, width: number): string[] {
  const wrap = (text: string, indent: string): string[] =>
    wrapAnsi(oneLine(text), Math.max(2, width - indent.length - 2), { hard: true })
      .split("\n")
      .map((line) => ` ${indent}${line}`);
  return [
    ...wrap(heading, "").map((line) => theme.fg(tone, line)),
    ...details.flatMap((detail) => wrap(detail, DETAIL_INDENT)).map((line) => theme.fg("muted", line)),
  ];
}

export function registerLook(host: Host, customType: string, lookOf: (data: unknown) => Look | undefined): void {
  host.registerEntryRenderer?.(customType, ({ data }, _options, theme) => {
    const look = lookOf(data);
    if (look === undefined) return undefined;
    // Every card in the history is asked to render at every keystroke.
    let drawn: { width: number; lines: string[] } | undefined;
    return {
      render(width) {
        if (drawn?.width !== width) drawn = { width, lines: drawLook(look, theme, width) };
        return drawn.lines;
      },
      invalidate() {
        drawn = undefined;
      },
    };
  });
}

/** Tells the user what a new entry says, unless the host draws it. */
export function showLook(host: Host, context: HostContext, look: Look | undefined): void {
  const isDrawn = context.mode === "tui" && host.registerEntryRenderer !== undefined;
  if (look === undefined || isDrawn) return;
  tell(context, look.tone === "warning" ? "warning" : "info", look.heading, ...(look.details ?? []));
}
