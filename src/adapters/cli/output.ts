import { styleText } from "node:util";
import { printableJson } from "../../lib/text/terminal.ts";

type Style = "bold" | "dim" | "green" | "yellow" | "red";

/** Warnings go to stderr, so that stdout holds the result alone. */
export function printWarnings(warnings: readonly string[]): void {
  for (const warning of warnings) console.error(warning);
}

export function printJson(value: object): void {
  console.log(printableJson(value, 2));
}

/** Gives a function that styles text by its kind, where stdout shows colour. */
export function painter<Kind extends string>(
  styles: Readonly<Record<Kind, Style>>,
): (kind: Kind, text: string) => string {
  // `hasColors` heeds NO_COLOR and TERM=dumb.
  return (kind, text) => (process.stdout.isTTY && process.stdout.hasColors() ? styleText(styles[kind], text) : text);
}
