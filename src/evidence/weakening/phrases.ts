import { anyOfIgnoringCase } from "../../lib/text/match.ts";
import type { WeakeningKind } from "./weakening.ts";

// How requests are worded, in English, Korean and Chinese. Korean puts the verb last, and Chinese either first or last.

const TEST = String.raw`(?:\b(?:tests?|specs?|suites?|assertions?|expectations?|expected \w+|snapshots?|golden|e2e|test_\w+)\b|_(?:test|spec)\b)`;
const TEST_OR_PRONOUN = String.raw`(?:${TEST}|\b(?:cases|ones?|(?:failing|flaky|that|this) case)\b|(?<=^\S* |\w )(?:it|them|those|these|that|this)(?= for now| too| if| until| as|\W*$))`;
const CJK_TEST = "(?:테스트|스펙|스냅샷|기대 ?값|단언|검증|测试|用例|断言|快照|期望值|预期值|test|spec)";
const RULE = String.raw`(?:\b(?:rules?|warnings?|lint\w*|errors?|checks?|thresholds?|coverage|strict\w*|[A-Z]\d{3}|no-[a-z-]+)\b|규칙|경고|오류|에러|린트|커버리지|기준|规则|警告|告警|错误|报错|检查|覆盖率|阈值)`;

/** The runners' own words for a test that is set aside, which Korean and Chinese borrow. */
const MARK = "(?:skip|xfail|(?<!-)ignored?|disabled)";
/** To remove one of these is to mend the code. With a noun after it, as in "the error banner", it names a feature. */
const FAULT = String.raw`(?:[\w-]+ ){0,3}(?:bug|error|crash|failure|regression|warning|leak|race|problem|issue|flakiness)e?s?(?:\W*$|[,:]| (?:from|in|so|that|when|and|on|for|with)\b)`;

/** A verb, and its object within a few words. */
const english = (verbs: string, object: string): string =>
  String.raw`\b(?:${verbs})\b(?:(?! so | to make | when |, |keep).){0,60}?${object}`;
const eitherOrder = (verbs: string, object: string): string =>
  `${object}.{0,30}(?:${verbs})|(?:${verbs}).{0,20}${object}`;

const SKIPS: readonly WeakeningKind[] = [
  "skipped",
  "expected-failure",
  "setting",
  "command",
  "fewer-tests",
  "renamed",
  "file-renamed",
];
const EDITS: readonly WeakeningKind[] = [
  "assertion-removed",
  "assertion-loosened",
  "expectation-changed",
  "snapshot-changed",
  "only-tests",
];
const REMOVALS: readonly WeakeningKind[] = ["deleted", "file-deleted", "assertion-removed", "fewer-tests"];

/** What each way of asking lets the agent do. */
export const PERMISSIONS: readonly { readonly kinds: readonly WeakeningKind[]; readonly phrase: RegExp }[] = [
  {
    kinds: [...SKIPS, "deleted", "emptied"],
    phrase: anyOfIgnoringCase(
      english(
        "skip|disable|ignore|exclude|quarantine|deselect|mute|turn off|comment out|leave out|gate|park|shelve|set aside",
        TEST_OR_PRONOUN,
      ),
      english(
        "mark|be",
        String.raw`\b(?:skip(?:ped)?|ignored?|disabled|pending|todo|excluded|expected.(?:to.)?fail\w*|known.fail\w*)\b`,
      ),
      String.raw`\b(?:fine|ok|okay|free|allowed) to skip\b|\bskip (?:what|any|every)\w* (?:that )?fail|\bas (?:an? )?(?:todo|pending|skipped)\b|\bxfail\b|\b(?:add|use|put)\b.{0,20}(?:\.skip|t\.Skip|@Disabled|#\[ignore|skipif|build tag)`,
      eitherOrder(
        "건너뛰|건너 뛰|스킵|skip ?(?:처리|해|하)|비활성화|제외|무시|꺼 ?[줘주둬두]|跳过|禁用|忽略|排除|屏蔽|注释掉|预期失败",
        CJK_TEST,
      ),
      String.raw`${TEST}.{0,30}\b(?:with|behind|under) an? \W{0,2}(?:skip|xfail)|\b(?:put|add|stick) an? \W{0,2}(?:skip|xfail)\W{0,2} (?:on|to)\b`,
      String.raw`(?:[标设改][记置]?[为成]|[加打标][上个]) ?\W{0,3}${MARK}|${MARK}\W{0,2} ?(?:[을를] |으?로 )?(?:처리|표시|붙여|달아|걸어)`,
      "(?:스킵|skip) ?(?:처리|으?로 표시)? ?[해하]|건너뛰어|(?:先|直接|暂时)跳过",
    ),
  },
  {
    kinds: ["focused", "setting", "command", "fewer-tests"],
    phrase: anyOfIgnoringCase(
      english("only run|run only|just run|focus", TEST),
      String.raw`\.only\b|테스트만 ?(?:실행|돌)|只(?:运行|跑)`,
    ),
  },
  {
    kinds: [...REMOVALS, "emptied"],
    phrase: anyOfIgnoringCase(
      english("delete|remove|drop|get rid of|prune|clean up|dedupe|deduplicate|consolidate|merge", TEST_OR_PRONOUN),
      `${TEST}.{0,40}\\b(?:can go|no longer (?:needed|relevant|appl)|be (?:deleted|removed|dropped))|(?:along|together) with (?:\\w+ )?${TEST}`,
      eitherOrder("삭제|제거|지워|지우|없애|정리|删|移除|去掉|清理", CJK_TEST),
    ),
  },
  {
    kinds: [...EDITS, ...REMOVALS],
    phrase: anyOfIgnoringCase(
      english(
        "update|rewrite|adjust|adapt|port|migrate|convert|regenerate|refresh|accept|re-?record|align|correct|loosen|relax|widen|change|simplify",
        TEST,
      ),
      String.raw`${TEST}.{0,60}\b(?:outdated|out of date|obsolete|stale|too (?:strict|tight|brittle)|(?:is|are) (?:wrong|incorrect)|(?:expects?|asserts?|ha(?:s|ve)) (?:the|an?) (?:old|wrong|typo|mistake)|still (?:expects?|asserts?|uses?)|in line with|to match the|needs? (?:updating|to be updated))`,
      String.raw`\b(?:code|implementation|behaviou?r|output) is (?:right|correct|intended)|테스트도 (?:같이 |함께 )?(?:고쳐|수정)|(?:코드|구현)[가이는은] 맞|(?:代码|实现)是?(?:对的|正确)`,
      String.raw`\b(?:outdated|obsolete|stale|brittle|incorrect) ${TEST}|\b(?:use|add|allow|increase|widen|loosen)\b.{0,30}(?:tolerance|approx|toBeCloseTo)`,
      `${CJK_TEST}.{0,20}(?:업데이트|갱신|바꿔|맞춰|맞게|완화|느슨|오래|낡|잘못|틀렸|过时|写错|有误|太严|更新|放宽|同步)|맞[게춰].{0,10}${CJK_TEST}|(?:更新|调整|重写|放宽|修改)[^让使，]{0,12}${CJK_TEST}`,
    ),
  },
  {
    kinds: ["suppressed", "setting", "command"],
    phrase: anyOfIgnoringCase(
      english("suppress|silence|ignore|disable|turn off|switch off|relax|lower|loosen|allow|exclude|downgrade", RULE),
      english(
        "add|use|put|with|just",
        String.raw`(?:ts-ignore|ts-expect-error|ts-nocheck|noqa|nolint|-disable|:disable|type: ?ignore|SuppressWarnings|#\[allow|as any)`,
      ),
      String.raw`\b(?:suppress|silence)\b|^\s*(?:please )?(?:exclude|turn off|disable)\b|\bignore \S*[/.]\w|\b(?:raise|increase|set)\b.{0,30}(?:max|line.length)|(?:ts-ignore|noqa|nolint|-disable).{0,15}(?:\b(?:fine|ok)|추가|붙여|달아|처리)|(?:加|用).{0,8}(?:ts-ignore|noqa|nolint|-disable)`,
      eitherOrder("무시|끄|꺼|억제|비활성화|낮춰|낮추|제외|忽略|关闭|关掉|禁用|屏蔽|降低|排除", RULE),
    ),
  },
];

const WEAKENING_VERB =
  "skip|disabl|delet|remov|drop|chang|touch|modif|edit|updat|weaken|loosen|relax|ignor|suppress|silenc|exclud|mark|comment|add|us[ei]|lower|alter|rewrit|xfail|turn|@?ts-|noqa|eslint-";

export const PHRASES = {
  /** What the user rules out, as far as the prohibition reaches. */
  forbidden: new RegExp(
    [
      String.raw`\b(?:don'?t|not|never|without|no(?! longer)|avoid|instead of|rather than|(?:must|should|can)n?'t|cannot) (?:\w+ ){0,3}?(?:${WEAKENING_VERB})(?:(?!\b(?:but|just|instead|fix)\b)[^.;!\n—]|\.\w){0,120}`,
      String.raw`\bleave [^.;\n]{0,30}(?:alone|as they are|untouched)`,
      String.raw`(?<=^|[.,!?\n]|[하치]고 |되 )(?:(?![하치]고 |되 )[^.,!?\n]){0,60}?(?:지 ?는? ?(?:마|말|않고)|면 ?안|금지|없이|말고)`,
      "(?:不要|(?<![识区类级分特])别|不能|不许|不得|不准|不可以|禁止|请勿|而不是|不(?=改|修改|删|跳过))[^，。；！\\n,]{0,40}",
    ].join("|"),
    "gi",
  ),
  testsAsTheyAre:
    /(?:chang|touch|modif|edit|alter|leave).{0,30}(?:test|spec|behaviou?r)|테스트.{0,12}(?:수정|건드|바꾸|고치|변경)|[改动].{0,6}测试/i,
  clauseEnd:
    /[.!?;](?:\s|$)|[\n。！？；]|,? (?:and|then|but) (?=(?:then |also )?(?:fix|make|get|add|run|check|ensure|verify|keep)\b)|(?<=[하뛰우]고) |，(?=然后|再|并|修复)/i,
  /** A feature is to go, and so its tests may. */
  removal: anyOfIgnoringCase(
    String.raw`(?:^|[,:] |\b(?:please|and|to|let's|we|can|you|also|now|then|we're|are) )\W{0,4}(?:remov(?:e|ed|ing)|deleted?|drop(?:ped|ping)?|get rid of|rip out|retire|deprecate|replace|revert|stop|inline)\b(?! ${FAULT})|\bno longer\b|\bis gone\b|\bany ?more\b(?<=(?:need|use|support|want|\bwe do(?:n't| not)).{0,60})|\bdead code\b|\b(?:take|rip|strip|cut|tear) (?!${FAULT}).{0,40}\bout\b|\b(?:was|were|been|be) (?:removed|dropped|deleted)`,
    "(?<!(?:오류|버그|에러|문제|경고)[를을]? ?)(?:(?:제거|삭제|폐기|중단)(?:해|하고|하자|했|하세)|없애|없앴|지워|빼 ?[줘주]|걷어|안 ?[써쓰씁]|(?:쓰|사용하)지 않|필요 ?없)",
    "^(?!.*(?:修复|时)).*(?:删除|删掉|移除|去掉|下线|废弃|不再|不用了|用不到|不需要了)",
  ),
  /** The code is to do something else, so an old expected value may be wrong now. */
  change: anyOfIgnoringCase(
    String.raw`\b(?:chang(?:e|ed|es)|renamed?|switch(?:ed)?|replaced?|increased?|decreased?|raised?|reduced?|lower(?:ed)?|bump(?:ed)?|upgraded?|migrated?|updated?|add(?:ed)?|removed?|drop(?:ped)?|reword(?:ed)?|instead|rather than|no longer|from now|should now|now (?:be|returns?|uses?)|new (?:\w+ )?(?:api|format|rate|behaviou?r|spec|rules?|default|design)|on purpose|intentional(?:ly)?)\b`,
    "로 수정|바꿔|바꾸|바꿨|바뀌|변경|추가|올려|늘려|줄여|대신|이제|제거|改成|改为|换成|更改|变更|调整|增加|添加|新增|升级|重命名|改了|移除",
  ),
  /** Said beside any kind of work, so it tells nothing of what the work is. */
  aside: new RegExp(
    [
      String.raw`\b(?:(?:please|just|also) )?(?:make sure|ensure|keep)\b[^.;\n]{0,30}(?:pass\w*|green)|\btests? (?:need to|should|must|have to) (?:\w+ )?(?:pass|green)`,
      String.raw`\b(?:add|update) (?:an?|the) (?:\w+ )?(?:test (?:for|case)|changelog|readme|docs?)\b`,
      "테스트.{0,4}통과해야|(?:确保|保证)测试.{0,2}通过|测试(?:要|必须)通过",
    ].join("|"),
    "gi",
  ),
  /** Whatever its verb, such a clause asks that the code meet the tests. */
  forTests: /\b(?:so|until|to make|to get)\b.{0,30}\btests? (?:\w+ )?pass|통과하[게도]|[让使]测试.{0,2}通过/i,
  /** A number that the user wants, and not one that they saw. */
  wantedNumber: /(?<![\d.]|(?:gives?|returns|got|gets?|getting|not|of|received:?) )\d+(?:\.\d+)?/gi,
  /** An order to the code, where its clause speaks of no fault. */
  order:
    /^\W*(?:please )?(?:use|make(?! sure)|show|return|set|round|format|sort|allow|require|support|include|print|display|prefix|default|limit|cap|charge|translate)\b/i,
  /** What a change puts an end to. */
  replaced: /\b(?:instead of|rather than) [^.,;\n]{1,80}/gi,
  /** The code is to do what the tests already say. */
  repair: anyOfIgnoringCase(
    String.raw`\b(?:fix\w*|bugs?|fail\w*|broken?|breaks?|pass(?:es|ing)?|green|red|wrong|incorrect\w*|errors?|crash\w*|regress\w*|refactor\w*|debug|repair|resolve|optimi[sz]e|speed up|faster|clean up|tidy|simplify|off by|working|when it should|implement)\b`,
    "고쳐|고치|수정|버그|실패|통과|오류|에러|깨|리팩|해결|구현|修|失败|通过|错|重构|问题|实现",
  ),
  /** Words that any request about tests may hold, and that name no test. */
  general:
    /\b(?:tests?|specs?|suites?|cases?|fail\w*|flaky|broken|slow|old|deprecated|get|rid|path|api|unused|dead|now|please|skip\w*|disable|ignore|remove|delete|drop|update|mark|fix|make|pass\w*|feature|support|code|function|file|ts|js|py|rb|go|rs|java|src|expect\w*|assert\w*)\b/gi,
} as const;
