/** opencode-contexty's prefix, so that key bindings made for its extension still work. */
export const PREFIX = "contexty.hscmm";
export const VIEW = `${PREFIX}.explorer`;
export const HIGHLIGHT_COLOR = `${PREFIX}.highlightBackground`;
/** For `when` clauses: `noFolder`, `off`, `waiting` or `session`. */
export const STAGE = `${PREFIX}.stage`;

export type Command =
  | "refresh"
  | "addFileToContext"
  | "addSelectionToContext"
  | "addSelectionToContextWithCurrent"
  | "removePart"
  | "removeFileContext"
  | "resetContext"
  | "selectSession"
  | "enable";

export function commandId(command: Command): string {
  return `${PREFIX}.${command}`;
}
