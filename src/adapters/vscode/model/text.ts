import { inert } from "../../../lib/text/terminal.ts";

/** Outside text for a notice or a picker, where the editor would make `[a](command:b)` a link and `$(a)` an icon. */
export function escapeMarkup(text: string): string {
  return inert(text).replace(/(?<=[\]$])\(/g, "\u200b(");
}
