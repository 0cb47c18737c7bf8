import { namesFailingTest, namesPassingTest } from "../../evidence/checks/names.ts";
import { isFailureReport } from "../../evidence/checks/summaries.ts";
import { classifyFailure } from "../../evidence/failure.ts";
import { anyOf } from "../../lib/text/match.ts";

/** How strongly a line's wording points at a failure. */
export const SIGN = { none: 0, warning: 1, mention: 2, error: 3 } as const;
export type Sign = (typeof SIGN)[keyof typeof SIGN];

/** A quick test that nearly every line with a sign passes. It is all that most of a huge log meets. */
export const HINT = new RegExp(
  anyOf(
    /err(?:or|!)|fail|warn|fatal|panic|except|traceback|assert|abort|denied|refused|deprecat|fault \(|segm|killed/,
    /not ok|t found|no such|cannot|could n|unable|undefined|timed out|expected|exit|[✕×✗✖✘❌●]|오류|실패|경고|错误|失败|警告/,
  ),
  "i",
);

/** Counts of nothing, and the names of flags and files. */
const HARMLESS = new RegExp(
  anyOf(
    /\b(?:0|no|zero|without) (?:\w+ )?(?:errors?|fail\w*|warnings?)\b/,
    /\b(?:errors?|fail\w*|warnings?)"?(?: ?[:=] *| +)(?:0|null|false|none)\b(?![.:]\d)/,
    /(?:[\w-][/_-]|[ =]--?\w{0,20}?|\/)(?:error|fail|warn|exception|assert|fatal|panic)\w*/,
    /\b(?:error|fail|warn|exception|assert)\w*(?:[/_@-]\w|\.\w{1,5}\b)/,
    /\bexpected fail\w*|\bxfail\w*/,
  ),
  "gi",
);
const WARNING = anyOf(
  /\b(?:warn(?:ing)?|Warn(?:ing)?)(?:\[\w+\]| [A-Z]+\d+)?[:\]]|\bWARN(?:ING)?\b|^(?:npm )?warn(?:ing)? |\wWarning:/,
  /^\d+:\d+ +warning |\b[1-9]\d* [Ww]arning|level=warn|"level": ?"warn|\bDEPRECAT|\bis deprecated|^⚠|경고|警告/,
);
const ERROR = anyOf(
  /(?:^|[\s:[(])(?:[Ee]rror|[Ff]atal|[Pp]anic)(?: error)?(?:\[\w+\]| [A-Z]+\d+)? ?[:\]]|^(?:npm )?error |^\d+:\d+ +error /,
  /\b(?:ERROR|FATAL|FAIL(?:ED|URES?)?|CRITICAL)\b|\bERR!|level=(?:error|fatal)|"level": ?"(?:error|fatal)/,
  /\w(?:Error|Exception)(?:[:)]| \[|$)|^Traceback \(|^Caused by:|^Exception\b|^Unhandled |\bpanicked at\b|^\*\* \(/,
  /^E {2,}\S|^E: |^[✕✗✖✘❌]|^\d+\) \S|^Fail(?:ed|ures?)\b|[Aa]ssert\S* .{0,40}(?:[Ff]ailed|Failure)/,
  /Segmentation fault|core dumped|^Killed$|undefined reference|[Oo]ut of memory|: \*\*\* |(?:오류|错误) ?[:：]/,
  /: (?:command not found|not found|No such file or directory|Permission denied)$/,
);
const MENTION = new RegExp(
  anyOf(
    /\b(?:errors?|fail(?:s|ed|ing|ures?)?|fatal|exception|aborted|crashed|cannot|can't|could ?n[o']t|unable to)\b/,
    /\b(?:not found|missing|invalid|unexpected|undefined|unresolved|refused|exceeded|mismatch|terminated|not installed)\b/,
    /^(?:expected|actual|received|got)\b|^diff --git|오류|실패|错误|失败/,
  ),
  "i",
);

/** A shell, a build tool or a CI service says how a command ended. */
const EXIT =
  /\b(?:exit(?:ed)?(?: with)?(?: exit)?(?: code| status)?|non-zero (?:exit )?(?:code|status))[:=]? (\d{1,3})\b(?![.:]\d)/i;
const JOB_END = /^(?:Finished: (?:(SUCCESS)|FAILURE|ABORTED|UNSTABLE)|(Job succeeded)|ERROR: Job failed.*)$/;

/** Whether the line says that a command or a job ended well or badly. */
export function endingOf(line: string): "passed" | "failed" | undefined {
  const job = JOB_END.exec(line);
  if (job) return job[1] || job[2] ? "passed" : "failed";
  const code = EXIT.exec(line)?.[1];
  // A script that is echoed says `exit 1` without doing it.
  if (code === undefined || /\bexit \d/.test(line)) return undefined;
  return code === "0" ? "passed" : "failed";
}

/** `line` is plain and trimmed. */
export function signOf(line: string): Sign {
  if (namesPassingTest(line) || line.startsWith("$ ")) return SIGN.none;
  if (isFailureReport(line) || namesFailingTest(line)) return SIGN.error;
  const telling = line.replace(HARMLESS, " ");
  const [warningAt, errorAt] = [telling.search(WARNING), telling.search(ERROR)];
  // The first label is the line's own: "warning: unused variable `error:`".
  if (warningAt >= 0 && (errorAt < 0 || warningAt < errorAt)) return SIGN.warning;
  if (errorAt >= 0) return SIGN.error;
  const mentions = MENTION.test(telling) || endingOf(line) === "failed";
  return mentions || classifyFailure(telling, undefined) !== "other" ? SIGN.mention : SIGN.none;
}

/** Equal for lines that differ only in their counts, clocks and ids. Zero stays, since "0 failed" is other news. */
export function shapeOf(line: string): string {
  return line.replace(/(?<![\w+/-])[A-Za-z0_+/-]*[1-9][\w+/-]*/g, "1");
}
