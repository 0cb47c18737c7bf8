export type CheckWord = "test" | "build" | "typecheck" | "lint" | "any";

/** What a word does in a statement about a check. */
export type WordRole =
  | CheckWord
  // Results. `fine` speaks of a check only when one is named: a work tree is "clean" too. So it is with `error`.
  | "pass"
  | "fine"
  | "tick"
  | "fail"
  | "failed"
  | "error"
  | "none"
  | "not"
  // What keeps a result from being the agent's own word on the present. A condition reaches into later clauses.
  | "condition"
  | "doubt"
  | "past"
  | "now"
  // What was done, and what still stands.
  | "run"
  | "edit"
  | "fixed"
  | "remains"
  | "blocked"
  | "unchecked"
  // How much of a check is meant.
  | "all"
  | "part"
  | "except"
  | "count"
  | "name"
  | "preposition"
  | "pronoun"
  // Where clauses meet.
  | "but"
  | "and"
  | "colon"
  | "that"
  | "article"
  | "filler"
  | "other";

export const LAUNCHER_NAMES =
  "npm|pnpm|yarn|bunx?|npx|deno|node|cargo|go|make|just|mvnw?|gradlew?|dotnet|python3?|uv|poetry|bundle|rake|mix|swift";
export const TOOLS = {
  test: "pytest|vitest|jest|mocha|rspec|phpunit|unittest|ctest|nextest|playwright|tox",
  typecheck: "tsc|tsgo|vue-tsc|mypy|pyright|svelte-check",
  lint: "eslint|biome|ruff|clippy|flake8|pylint|rubocop|golangci-lint|oxlint|shellcheck|stylelint",
} as const;

/** A role, its English words, and its Korean and Chinese words and marks. */
type Entry = readonly [role: WordRole, english: string, others?: string];

/** The rest of a Korean word, which is its ending. */
const END = "[가-힣]*";
const RESULT = "(?:통과|성공|실패)";

/** The first entry that matches wins, so a phrase stands above the words that it holds. */
export const WORD_ROLES: readonly Entry[] = [
  ["filler", "as (?:before|expected|well)|(?:can|could) confirm|made sure|so far|at all", "确认了|確認了|不[错錯]"],
  [
    "run",
    "(?<=(?:n['’]t|not|able to) (?:fully |actually )?)(?:test|check|built|compiled)|(?<=n['’]t been able )to (?:verify|confirm|check|test)",
  ],
  ["unchecked", "(?:unable|not able|no way) to (?:verify|confirm|check|test|validate)"],
  // A mismatch tells of a failure without the word.
  [
    "fail",
    "expects [^;]{1,60}? (?:but|yet|and now)(?: [\\w§]+){0,3}? (?:gets|receives|sees|returns|gives|produces)|still (?:expects|asserts) the (?:old|previous)",
    "(?:기대|예상)[가-힣]{1,6}(?:는데|지만|으나)|(?:期望|[预預]期)[^；]{1,30}?(?:但|而)(?:[实實][际際]|[现現]在)",
  ],
  ["failed", "expected [^;]{1,60}?(?:,| but) (?:got|received)"],
  ["none", "no longer|none of|free of", "不再"],
  [
    "unchecked",
    "un(?:tested|verified)|skipp(?:ed|ing) (?:running|the (?:tests|build|test suite))",
    `생략${END}|미(?:실행|검증|확인)${END}|未[经經](?:测试|測試|验证|驗證)`,
  ],
  [
    "past",
    "before|previously|originally|initially|earlier|formerly|at first|used to|baseline|last time|prior to|without (?:my|this|these|the) (?:changes?|fix|patch)|on (?:main|master)",
    `이전${END}|(?:수정|변경|작업) ?전${END}|전에${END}|처음${END}|원래${END}|(?:통과|성공)(?:했었|하던|했던)${END}|之前|此前|先前|原[本先来來]|最初|(?:修改|改动|改動|修复|修復)前`,
  ],
  [
    "condition",
    "^(?:then |now )?(?:(?:re-?)?run|try|install|set|verify|confirm|check)(?= )|if|unless|once|until|when(?:ever)?|whether|how|where|assuming|provided|as long as|make sure|ensur(?:e|es|ing)|please|let['’]s|let me|so that|in order|goals?|todo|next steps?|criteria|test plan|to (?:verify|confirm|check|see|make|get|keep|test|validate)|(?:checks?|verif(?:y|ies)|confirms?|asserts?|requires?) that|^you|according to|says?|said|claim(?:s|ed)?|hope(?:fully)?|expect|think|believe|assume|suppose",
    `[가-힣]+(?:하|되|으|다|려|시)면(?![가-힣])|만약|목표${END}|다음 단계|如果|假如|一旦|只要|若|[请請](?!求)|[确確]保|是否|目[标標]|建[议議]|希望|下一步|[为為]了|以便|[你您](?:[说說]|提到)|[据據][说說]|[声聲][称稱]`,
  ],
  [
    "doubt",
    "should(?:n['’]t)?|would(?:n['’]t)?|will|won['’]t|[a-z]+['’]ll|may|might|must|can(?!['’]t| not)|could(?!n['’]t| not)|likely|probably|presumably|expected|(?<!\\d )examples?|you|(?<=(?:per|on|in|from) )your|^with an?|despite|wrong reasons?|by (?:accident|luck)|supposed to|going to|needs?|want(?:s|ed)?|sure|seems?|appears?|ci|github actions|pipeline|upstream|only (?:when|because)",
    `${RESULT}(?:[할될]|(?:하|되|했|됐)(?:는지|도록|게|기|겠|면|더라도)|해야|돼야|되어야|(?:한|된|했|됐)다[고는]|시키|시켜야)${END}|${RESULT} (?:여부|시|후|조건|기준)${END}|[가-힣]*(?:세요|십시오|겠습니다|니까|나요)|예상(?!대로)${END}|아마|必[须須]|[应應][该該当當能可]|[预預][计計期]|可能|[将將]?[会會]|才能|才[会會]|即可|就能|就[会會]|需要|理[论論]上|[吗嗎]|[与與]否|(?:通[过過]|成功)(?:[后後时時]|的[话話])`,
  ],
  ["now", "now|currently|afterwards?", "이제|현재|지금|[现現]在|目前|[现現]已"],
  [
    "typecheck",
    `type[- ]?check(?:s|ed|ing|er)?|types|(?:typescript|tsc) compil[a-z]+|typescript|type(?= errors?)|(?:cargo) check|${TOOLS.typecheck}`,
    "타입 ?(?:체크|검사)|타입(?= ?(?:오류|에러))|(?:[类類]型|型[别別])(?:[检檢]查|校[验驗]|(?=[错錯][误誤]))",
  ],
  ["lint", `lint(?:s|ers?|ing)?|vet|${TOOLS.lint}`, "린[트터]|(?:代[码碼]|[静靜][态態])[检檢]查"],
  [
    "test",
    `(?:test )?suites?|(?:test |(?<=\\d ))(?:cases|examples)|tests?(?::[\\w-]+| runs?| files?)?|specs|${TOOLS.test}`,
    "테스트(?: ?(?:케이스|스위트))?|(?:[测測][试試])(?:用例|套件|案例)?|[单單][测測]|用例",
  ],
  ["build", "(?:re)?builds?|built|compil(?:es?|ed|ation)", "빌드|컴파일|[构構]建|[编編][译譯]|建置|打包"],
  ["any", "checks|everything|(?<=(?:run|make|pnpm|yarn) )(?:check|verify)"],
  // One check may be a part of the program, as in "the null check".
  ["filler", "check|verification", "검사|검증(?!하)|체크|[检檢]查"],
  [
    "other",
    "fails? (?:fast|gracefully|loudly|closed|open|silently)|passes in(?= an? )|(?:is|are|be|being|gets?) passed",
  ],
  ["pass", "pass(?:es|ed|ing)?|green", `통과${END}|패스${END}|通[过過]了?|跑通了?|全[绿綠]|全[过過]了?`],
  [
    "fine",
    "clean(?:ly)?|succe(?:ss(?:ful(?:ly)?)?|eds?|eded)|ok|happy|exit(?:s|ed)?(?: with)?(?: code| status)? 0",
    `성공${END}|정상${END}|깨끗${END}|成功了?|正常|[干乾][净淨]`,
  ],
  ["tick", "", "[✅✓✔☑🟢]"],
  [
    "failed",
    "failed|(?:was|were) (?:failing|broken|red)|broke|failures? (?:was|were|came)",
    `실패(?:했|하였|하던)${END}`,
  ],
  [
    "fail",
    "fail(?:s|ing|ures?)?|red|broken|flaky|crash(?:es|ing)|tim(?:es?|ed|ing) out|do(?:es)?(?:n['’]t| not) (?:compile|build|work)|exit(?:s|ed)?(?: with)?(?: code| status)? [1-9]\\d*",
    `실패${END}|깨[지집져진]${END}|빨간 ?불${END}|안 ?[됩돼됨]${END}|失[败敗]了?|(?<=[译譯试試建查跑通])不[过過]|[挂掛]了|[红紅][灯燈]|[报報变變是][红紅](?!色)|[❌✗✘🔴]`,
  ],
  [
    "error",
    "errors?(?! (?:handling|messages?))|issues?|problems?|warnings?|violations?|regressions?",
    "오류|에러|문제|경고|이상(?= ?없)|[错錯][误誤]|[报報][错錯]|[问問][题題]|警告",
  ],
  [
    "remains",
    "still|remain(?:s|ing)?|pre-?existing|unrelated|outstanding|unresolved|persists?|already|known",
    `여전히|그대로${END}|아직|남[아았은]${END}|무관${END}|(?:관련|관계) ?없${END}|기존(?:부터|에도)|仍然?|依[然旧舊]|[还還]有|剩[余餘下]?|[无無][关關]|[遗遺]留|已有的?(?=[问問失错錯])|(?:本来|本來)就`,
  ],
  [
    "blocked",
    "blocked|blockers?|stuck|gave up|incomplete|unfinished",
    `막혔${END}|막혀${END}|미해결|미완${END}|阻塞|卡住|受阻`,
  ],
  [
    "none",
    "no|zero|0(?! ?[개건个個项項])|without|nothing|none|neither",
    `없${END}|0 ?[개건个個项項]|[没沒]有|[无無](?!法)|零`,
  ],
  ["not", "not|[a-z]+n['’]t|cannot|never|unable|nor", `않${END}|못${END}|안(?= |[됩돼됨했])|[无無]法|未能?|[没沒]|不`],
  [
    "run",
    "(?:re-?)?(?:run|ran|running)|execut(?:e|ed)|verif(?:y|ied)|confirm(?:ed)?|validated?|(?:re-?)?tested|checked",
    `재?실행${END}|돌(?:[리려렸린]|아[가갑갔간])${END}|확인${END}|검증${END}|[验驗][证證]了?|수행${END}|[运運执執]行了?|跑了?|[确確][认認]`,
  ],
  [
    "fixed",
    "fix(?:ed|es)?|resolved?|repaired|corrected|addressed|solved?|gone|eliminated|finish|complete",
    `해결${END}|고[쳤치쳐]${END}|수정${END}|修[复復正好]了?|解[决決]了?`,
  ],
  [
    "edit",
    "add(?:ed|s)?|wrote|written|updated?|created?|removed?|changed|moved|renamed|implemented|refactored",
    `추가(?!로)${END}|작성${END}|添加了?|新增了?|[编編][写寫]了?|[补補]充了?|更新了?`,
  ],
  ["except", "except|apart from|aside from|other than|all but|excluding", `제외${END}|빼고|除了|除(?=.*外)`],
  ["that", "that|which"],
  ["all", "all|every|full|whole|entire|both", "모두|모든|전체|전부|全部|所有|全量|完整|全[数數]|均|都|全"],
  [
    "part",
    "new|other|else|rest|some|most|related|relevant|affected|targeted|only|this|these|those|unit|integration|e2e",
    `나머지|만(?![가-힣])|새로운|새|관련|일부|해당|단위|통합|其[余餘他它]|相[关關]|部分|新|[单單]元|集成`,
  ],
  [
    "but",
    "but|however|(?:al)?though|whereas|while|because|since|therefore|(?<=, )so",
    "하지만|그러나|다만|但是?|不[过過]|然而|因[为為此]|由[于於]|所以|[;；]",
  ],
  [
    "and",
    "and|or|then|plus",
    "(?:[와과]|이?랑|및|그리고|후에?|뒤에?)(?![가-힣])|以及|[并並]且?|[和与與及且后後,，、&+·/]",
  ],
  ["colon", "", "[:：(（)）|—–→]|\\s-\\s|[-=]>"],
  ["preposition", "in|for|of|from|under|on|with|across|after|via|at|against|including|using|as|per"],
  ["pronoun", "it(?:['’]s)?|they(?:['’]re)?|them"],
  ["article", "the|an?|my|our|your|its|their"],
  [
    "filler",
    `(?:${LAUNCHER_NAMES})(?: run| exec| -m)?|i|we|is|are|was|were|be|been|has|have|had|do|does|did|also|too|again|yet|just|any|there|existing|locally|local|production|project|quality|repo|repository|app|code|total|results?|status|completed?s?|finishe[sd]|reports?|reported|shows?|found|returns?|runs|works|comes? back|came back|stays?|continues? to|fully|consistently|here|[a-z]+['’](?:s|re|ve)`,
    `(?:들?(?:[이가은는을를도의]|까지|에서)|들|결과${END}|기존|총|다시|다|잘|로컬${END}|완료${END}|있${END}|[됩됐되했합입][가-힣]+|것을|중)(?![가-힣])|已[经經]?|[现現]有|本地|[结結]果|[顺順]利|完成|重新|再次|[项項]目|任何|可以(?=正常|成功)|[也的了我共亦皆是]`,
  ],
];
