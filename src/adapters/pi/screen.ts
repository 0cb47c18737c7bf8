import { inert, oneLine } from "../../lib/text/terminal.ts";
import { wrap } from "../../lib/text/wrap.ts";
import type { CardLook, Progress, UserInterface } from "../../runtime/user-interface.ts";
import type { Host, HostContext, Theme } from "./api.ts";

const DETAIL_INDENT = "  ";
const GREETING_WIDGET = "jev:greeting";
const FOOTER = "jev";
/** The plain key, and its form under the Kitty keyboard protocol, after the escape character. */
const ESCAPE_ENDINGS = /^(?:\[27(?:;\d+(?::1)?)?u)?$/;

export function userInterface(host: Host, context: HostContext): UserInterface {
  const anywhere: UserInterface = {
    tell: (level, lines) => tell(context, level, lines),
    card: (look) => showLook(host, context, look),
    greet: (lines) => showGreeting(context, lines),
  };
  if (!context.hasUI) return anywhere;
  return {
    ...anywhere,
    status: (line) => context.ui.setStatus?.(FOOTER, line),
    confirm: (title, message) => context.ui.confirm(title, message),
    choose: async (title, options, signal) =>
      context.ui.getEditorText?.() ? undefined : context.ui.select(title, [...options], { signal }),
    progress: (name, cancel) => showProgress(context, `jev:${name}`, cancel),
  };
}

function showProgress({ ui, mode }: HostContext, widget: string, cancel: () => void): Progress {
  const stopListening = ui.onTerminalInput?.((keys) => {
    if (!keys.startsWith("\u001b") || !ESCAPE_ENDINGS.test(keys.slice(1))) return undefined;
    cancel();
    return { consume: true };
  });
  return {
    cancelKey: mode === "tui" ? "Esc" : undefined,
    show: (lines) => ui.setWidget(widget, [...lines]),
    close() {
      stopListening?.();
      ui.setWidget(widget, undefined);
    },
  };
}

/** A passing message for the user. Without a UI it goes to stderr, since stdout belongs to the host. */
export function tell(context: HostContext, level: "info" | "warning", lines: readonly string[]): void {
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
  else tell(context, "info", lines);
}

export function clearGreeting(context: HostContext): void {
  if (context.mode === "tui") context.ui.setWidget(GREETING_WIDGET, undefined);
}

/** Hosts stop with an error on a line wider than the terminal, and a Korean syllable takes two columns. */
export function drawLook({ tone, heading, details = [] }: CardLook, theme: Theme, width: number): string[] {
  const laidOut = (text: string, indent: string): string[] => {
    // A very narrow terminal has no room for margins.
    const margin = width >= indent.length + 4 ? ` ${indent}` : "";
    return wrap(oneLine(text), width - margin.length - 1).map((line) => margin + line);
  };
  return [
    ...laidOut(heading, "").map((line) => theme.fg(tone, line)),
    ...details.flatMap((detail) => laidOut(detail, DETAIL_INDENT)).map((line) => theme.fg("muted", line)),
  ];
}

export function registerLook(host: Host, customType: string, lookOf: (data: unknown) => CardLook | undefined): void {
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
function showLook(host: Host, context: HostContext, look: CardLook): void {
  const isDrawn = context.mode === "tui" && host.registerEntryRenderer !== undefined;
  if (isDrawn || (look.routine && !context.hasUI)) return;
  tell(context, look.tone === "warning" ? "warning" : "info", [look.heading, ...(look.details ?? [])]);
}
