import { parseAction } from "../../evidence/action.ts";
import type { FinishedCall, RunEvent } from "../../evidence/events.ts";
import { isProjectCode } from "../../evidence/project-code.ts";
import type { AgentPlace } from "../../evidence/vocabulary.ts";
import { UNNAMED_FILES } from "../../evidence/work/effect.ts";
import type { Situation } from "../advisor.ts";
import { commandOf, listFiles } from "./wording.ts";

const LISTED_FILES = 3;

// These lean towards a match: a missed reminder costs little, and one that overrides the user costs their trust.
const anyOf = (...patterns: RegExp[]): RegExp => new RegExp(patterns.map(({ source }) => source).join("|"), "imu");

const USER_SAYS_WAIT = anyOf(
  /(?:^|[.,;:!?] |\b(?:please|pls|just|and|then|but|now|ok|okay|no|you) )(?:wait|stop|pause|halt)\b/,
  /\b(?:hold (?:on|off|up)|hang on|stand by|that's enough|not yet|wait (?:for (?:me|my)|until)|stop (?:here|there|now|after))\b/,
  /\b(?:don['’]?t|do not|never|no need to) (?:\w+ )?(?:run|test|check|verify|build|continue|proceed|go on|do anything)\b/,
  /\b(?:skip|without|no) (?:running )?(?:the |any )?(?:tests?|testing|checks?|verification)\b/,
  /기다려|기다리|대기(?:해|하)|잠깐|잠시만|멈춰|멈추|그만|중단|중지|보류|(?:실행|테스트|검증|빌드|진행|돌리).{0,8}(?:지 ?마|지 ?말|필요 ?없)/,
  /等一下|等一等|等等|稍等|先等|等我|暂停|暫停|停止|停下|先停|^停|(?:不要|别|別|不用|无需|不必).{0,4}(?:运行|運行|测试|測試|跑|执行|继续|验证|动)/,
);

const AGENT_ASKS = anyOf(
  /\?(?=[\s*_)"”]|$)|？/,
  /\b(?:let me know|tell me|please (?:confirm|choose|advise|provide|review)|(?:wait(?:ing)? for|awaiting|need) your|shall I|should I|do you want|would you like)\b/,
  /까요|나요|시겠|알려 ?주|말씀해 ?주|(?:확인|선택)해 ?주|기다리겠/,
  /[吗嗎][。\s]*$|请(?:确认|告诉|告知|选择|提供)|是否(?:需要|要|继续)|要不要|等待[你您]/,
);
const CODE = /```[\s\S]*?```|`[^`\n]*`/g;

function editsCode({ call, inner = [] }: FinishedCall, place: AgentPlace): boolean {
  return [parseAction(call, place), ...inner].some(
    ({ changesFiles, writes }) =>
      changesFiles &&
      (writes.length === 0 || writes.some((path) => path === UNNAMED_FILES || isProjectCode(place.cwd, path))),
  );
}

/** Another follow-up takes both a word from the user and new edits, so the agent alone can never keep a run going. */
function warrantsAnother(since: readonly RunEvent[], place: AgentPlace): boolean {
  return (
    since.some(({ type }) => type === "prompt") &&
    since.some((event) =>
      event.type === "look"
        ? !event.opensRequest && event.changes.some(({ arrived }) => !arrived)
        : event.type === "turn" && event.calls.some((call) => editsCode(call, place)),
    )
  );
}

/** What to ask of an agent that has ended its run with this reply, if anything. */
export function followUp(
  situation: Situation,
  reply: Extract<RunEvent, { type: "reply" }>,
  sinceLastFollowUp: () => readonly RunEvent[] | undefined,
): string | undefined {
  const { evidence, request } = situation;
  const { unchecked, failed, maybeCheckedElsewhere } = evidence.work.proof();
  if (reply.interrupted || unchecked.length === 0 || maybeCheckedElsewhere || evidence.work.awaitsCheck)
    return undefined;
  // Asking for a check after a command was refused would invite the agent to work round the refusal.
  if (evidence.history.some(({ status, kind }) => status === "refused" && kind !== "read" && kind !== "edit"))
    return undefined;
  if (USER_SAYS_WAIT.test(request.text) || AGENT_ASKS.test(reply.text.replace(CODE, ""))) return undefined;
  const since = sinceLastFollowUp();
  if (since !== undefined && !warrantsAnother(since, evidence.place)) return undefined;
  const failure = failed.slice(-1).map((run) => `, and ${commandOf(situation, run)} failed`);
  return `[jev] No passed check covers ${listFiles(situation, unchecked, LISTED_FILES)}${failure}. Run a test or build that does and report its result, or say why none applies. This asks for nothing else.`;
}
