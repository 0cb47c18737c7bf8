import { expect, test } from "vitest";
import { rankCatalogue } from "../../../src/lib/lexical/catalogue.ts";

/** Most have a rival that mentions the same word. */
const SKILLS = Object.entries({
  refactor: "Restructure code safely. Triggers: simplify, modernize.",
  tidy: "Split oversized modules, with refactoring where it is needed, and commit each step.",
  history: "Any Git operation. Triggers: 'commit', 'rebase', 'fix it', 'who wrote'. Commit often.",
  sweep: 'Delete what nothing calls. Trigger phrases include "dead code", "prune exports".',
  debugging: "Find the cause of crashes and hangs at run time.",
}).map(([name, description]) => ({ name, description }));

const hintFor = (request) => rankCatalogue(request, SKILLS).winner?.name;

test.for([
  ["refactor the payment service", "refactor"],
  ["결제 서비스 리팩토링 좀", "refactor"],
  ["can you simplify this function", "refactor"],
  ["commit these changes", "history"],
  ["변경사항 커밋해줘", "history"],
  ["remove the dead code", "sweep"],
  ["안 쓰는 코드 지워줘", "sweep"],
  ["debug the worker", "debugging"],
  ["디버그 좀 해줘", "debugging"],
])("%j asks for %s", ([request, skill]) => {
  expect(hintFor(request)).toBe(skill);
});

test.for([
  "commit the transaction",
  "트랜잭션 커밋해줘",
  "simplify the invitation",
  "print the commit",
  "don't commit these changes",
  "fix it",
  "remove the debug prints",
  "add a debug flag",
  "디버그 로그 지워줘",
])("%j asks for none", (request) => {
  expect(hintFor(request)).toBeUndefined();
});
