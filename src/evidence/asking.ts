const GO_AHEAD_WORDS = [
  "please|pls|ok|okay|yes|yeah|yep|y|sure|sounds good|go on|go ahead|go for it|go|do it",
  "continue(?: working)?|keep (?:going|working)|carry on|proceed|resume|try again|retry",
  "네|넵|응|예|그래|좋아요?|ㅇㅇ|ㄱㄱ|고고|계속|진행|이어서|다시|해|하세요|하자|줘|봐|주세요",
  "请|继续|接着|执行|做|重试|好的|好|可以|行|嗯|吧",
];
/** A pause, a greeting, thanks or praise. */
const SMALL_TALK_WORDS = [
  "wait|stop|hold on|hang on|never ?mind|take your time|no rush|hi|hello|hey|yo|hm+|oh|ah|lol|wow|no|nope|sorry",
  "(?:thanks|thank you|thx)(?: a lot| so much| very much)?|(?:nice|great|good)(?: work| job)?|cool|perfect|awesome",
  "lgtm|got it|i see|(?:that |this |it )?(?:looks (?:good|great|fine)|work(?:s|ed))(?: now| to me)?",
  "(?:기다려|잠깐|잠시만|멈춰|고마워|고맙|감사|수고|안녕|좋네|좋습|잘 ?했|잘 ?되|알겠)[가-힣]{0,6}|[ㅋㅎ]|오|와|음",
  "等一下|等等|稍等|停|[谢謝]{2}你?|多[谢謝]|辛苦了|你好|不[错錯]|很好|太好了|明白了?|收到",
];
const PAUSE = "[\\s,.!~。，！…\\p{Extended_Pictographic}]*";
const GO_AHEAD = new RegExp(`^(?:(?:${GO_AHEAD_WORDS.join("|")})${PAUSE})+$`, "iu");
const SMALL_TALK = new RegExp(`^${PAUSE}(?:(?:${[...GO_AHEAD_WORDS, ...SMALL_TALK_WORDS].join("|")})${PAUSE})*$`, "iu");
/** No bare go-ahead or piece of small talk is longer, and the two patterns above are never run on more. */
const PHRASE_CHARS = 30;
/** Whether a text asks for work shows in its opening. */
const OPENING_CHARS = 1000;

const VERBS = [
  "add|adjust|allow|apply|avoid|build|bump|cache|call|change|check|clean|commit|convert|copy|cover|create|debug",
  "delete|deploy|disable|do not|don['’]t|do|document|drop|enable|ensure|export|expose|extend|extract|finish|fix|format",
  "generate|handle|hide|implement|improve|include|install|keep|limit|log|make|merge|migrate|move|optimi[sz]e|parse",
  "port|prevent|print|push|put|refactor|reject|remove|rename|replace|return|revert|rewrite|reword|round|run|save|send",
  "set|ship|show|simplify|sort|split|support|switch|test|throw|tidy|update|upgrade|use|validate|verify|wire|wrap|write",
].join("|");
const LEAD_WORDS = "also|and|then|now|just|first|next|finally|actually|please|pls|ulw|ultrawork|let['’]s";
const WORK_NOUNS =
  "수정|추가|삭제|제거|변경|구현|작성|정리|개선|적용|지원|처리|갱신|업데이트|리팩[터토]링|분리|교체|확인|검증";
const CHINESE_VERBS =
  "修[复復改正]|添加|新增|增加|加上|[删刪移]除|更新|[实實][现現]|重[构構命]|[编編][写寫]|[补補][充上]|支持|[优優]化|改[成为為用]|替[换換]|[运運]行|[确確]保";
const TASK = new RegExp(
  [
    `(?:^|[.,;:!?] |\\b(?:${LEAD_WORDS}) )(?:${VERBS})(?= (?!is |are |you |we |i |fail))`,
    "\\b(?:(?:can|could|would|will) you|how about|(?:want|need|like) you to)\\b",
    "\\b(?:should|must|needs? to|ha(?:s|ve) to)\\b(?![^.]*\\?)",
    `(?:${WORK_NOUNS})(?:[.:]?$|하[고기자라]|해(?![가-힣])|할 것)|[가-힣] ?(?:줘|주세요|줄래|주실|주시|줄 수)|[가-힣]야 ?[해함한합돼]|(?:고쳐|바꿔|만들어|[가-힣]{2}기)[.:]?$`,
    `(?:^|[，。：]|再|也|并|並|然后|顺便)(?:${CHINESE_VERBS}|把|[将將])|[请請](?![求问問])|[帮幫]我|需要|必[须須]`,
  ].join("|"),
  "im",
);
const QUESTION = /[?？][!?？]*$|[吗嗎呢]$|^(?:what|why|how|where|who)(?:['’]s| (?:is|are|was|do|does|did))\b/i;
const EXPLANATION =
  /\b(?:how (?:do|does|should|can|would|to)|what (?:does|should|would)|explain|walk me through)\b|설명해|어떻게 (?:해|하)|(?:방법|절차|과정|흐름)[을를]? ?(?:좀 )?알려|解[释釋]|介[绍紹]|如何|怎[么麼](?![样樣])/i;
const RESULT = /\b(?:pass\w*|green|fail\w*|status|results?|look)\b|통과|실패|결과|通[过過]|失[败敗]|[结結]果/i;
const AGREES =
  /^(?:(?:yes|yeah|yep|y|sure|ok|okay|please do|do it|go ahead|sounds good)\b|(?:네|넵|응|예|그래|좋아|그렇게)|(?:好|可以|行|嗯|是的|[对對]))/i;
const SENTENCE_END = /(?<=[.!?]) +|(?<=[。！？])|\n/;

export function isGoAheadText(text: string): boolean {
  return text.length <= PHRASE_CHARS && GO_AHEAD.test(text);
}

/** The question that ends a reply, if these words are a short yes to it. */
export function agreedOffer(reply: string, words: string): string | undefined {
  if (words.length > PHRASE_CHARS || !AGREES.test(words)) return undefined;
  const last = reply.trimEnd().slice(-OPENING_CHARS).split(SENTENCE_END).at(-1) ?? "";
  // Reworded as an order, since the yes makes it one.
  return QUESTION.test(last)
    ? last.replace(/^(?:shall|should|can|may) I |^(?:do you )?want me to |^would you like me to |[?？]+$/gi, "")
    : undefined;
}

/** Whether words ask for work, by an order, a polite question or a "must". */
export function isTask(text: string): boolean {
  return !isSmallTalk(text) && TASK.test(text.slice(0, OPENING_CHARS).replace(/[*_]{2}/g, ""));
}

/** Whether words ask how something works or is done, and not how a check came out. */
export function asksForExplanation(text: string): boolean {
  const opening = text.slice(0, OPENING_CHARS);
  return EXPLANATION.test(opening) && !RESULT.test(opening);
}

export function isQuestion(text: string): boolean {
  return QUESTION.test(text);
}

function isSmallTalk(text: string): boolean {
  return text.length <= PHRASE_CHARS && SMALL_TALK.test(text);
}

/** Nothing but thanks, go-aheads and questions, which no check could prove. */
export function isChat(text: string): boolean {
  if (text.length > OPENING_CHARS) return false;
  return text
    .split(SENTENCE_END)
    .map((sentence) => sentence.trim())
    .every((sentence) => sentence.split(/[,，]/).every(isSmallTalk) || (QUESTION.test(sentence) && !isTask(sentence)));
}
