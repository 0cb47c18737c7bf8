// A bundle of its own, which only a session's first search loads.
export { CodeIndex } from "./code-index.ts";
export { answerText, progressText, summaryOf } from "./format.ts";
export { search } from "./search.ts";
export { terminalAnswer } from "./terminal-answer.ts";
