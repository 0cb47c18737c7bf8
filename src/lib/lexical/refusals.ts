/** What a refusal covers is short. The limits also keep the patterns linear in the text. */
const MAX_CLAUSE_WORDS = 12;
const MAX_PHRASE_WORDS = 4;

/** A dot ends a sentence only before a space, so that `Node.js` is one word. */
const WORD = String.raw`(?:[^\s.,;:!?()—–]|\.(?=\w)){1,40}`;

const NEW_CLAUSE = "but|just|instead|then|so|because|since|when|while|if|unless|until|before|after|only|please|-+";
const NEW_PHRASE = `${NEW_CLAUSE}|and|to|in|into|on|for|from|with|by|at|as|that|which|is|are|use|i|we|you`;
/** Up to `count` words, then the rest of a list such as `Docker, Helm or Podman`. */
const wordsUntil = (stop: string, count: number): string =>
  String.raw`(?: (?!(?:${stop})\s)${WORD}){1,${count}}(?:(?:, ${WORD}){1,4},? n?or ${WORD})?`;

/** A command has no subject, which tells "don't start Docker" from "the containers don't start". */
const COMMAND_START = String.raw`(?<=(?:^|[.,;:!?(—–*-]|\b(?:please|but|and|just|so|also|let['’]s|(?:you|we) (?:should|must)))[ \t]{0,3})`;
const DONT = "(?:do not|don['’]?t)";
/** These deny a lapse or a state of mind, and so ask for what follows. */
const NO_REFUSAL =
  "(?! (?:forget|hesitate|fail|miss|neglect|skip|omit|know|understand|see|remember|mind|only|just|sure)\\b)";
/** "Not able to deploy" and "never seen this" report a fault. */
const NO_REPORT = String.raw`(?! (?!using)(?:able|seen|saw|got|gets|had|been|\w{3,20}(?:ed|ing))\b)`;
const ENGLISH_CLAUSE = [
  `${COMMAND_START}(?:${DONT}|(?:never|not)${NO_REPORT})`,
  String.raw`\b(?:i|we|you)(?: (?:${DONT}|never|won['’]t|no longer|shouldn['’]t|mustn['’]t)|(?: am| are|['’]m|['’]re) not| aren['’]t) (?:want|need|use|using|asking)`,
  String.raw`\b(?:this|it|that)(?: is not| isn['’]t|['’]s not) about|\bnothing to do with|\bno need`,
].join("|");
const ENGLISH_PHRASE = [
  String.raw`\b(?:without|instead of|rather than|other than|with no|except(?: for)?)`,
  `${COMMAND_START}(?:avoid using|avoid(?= ${WORD}(?:[.,;!]|$))|skip|forget(?: about)?|stop using|leave out|hold off(?: on)?)`,
].join("|");
/** "No Docker, please" refuses. "No PDF is written" complains. */
const ENGLISH_NO = `${COMMAND_START}no(?: ${WORD}){1,2}(?: n?or ${WORD})?(?= ?(?:[.,;:!—–]|$)| (?:please|needed|for|here|this)\\b)`;

/** Korean refuses after the fact. A phrase is two nouns and any list before them. A clause runs back to a verb. */
const KOREAN_PHRASE = `(?:${WORD}(?:[나와과랑]|(?<![고면되줘요데]),| 또는) ){0,3}(?:${WORD}(?<![을를은는이가에서로고게면데줘요해]) )?${WORD}`;
const KOREAN_CLAUSE = `(?:${WORD}(?<![고면되줘요]|[는은인한]데|지만|니까|[해어아라]서) ){0,${MAX_PHRASE_WORDS}}`;
/** `빠짐없이` and `손실 없이` say how to do a thing, and `뿐만 아니라` adds to it. U+1102 is the `ㄴ` of `ㄴㄴ` after NFKC. */
const KOREAN_NOUN_REFUSED = [
  "(?<!(?:빠짐|끊임|상관|문제|이상|오류|에러|손실|저하|누락|중단|도) ?)없이",
  "(?<!뿐만? ?|지[는도]? ?)(?:말고(?!도)|아니[라고])",
  "빼고|제외하고|대신|금지|\\u1102{2}|[은는] 됐고|필요 ?[는가]? ?없",
].join("|");
/** `사용하지 않는 코드` is unused code, and refuses nothing. */
const KOREAN_CODE = "코드|함수|변수|임포트|파일|의존성|패키지";
const KOREAN_VERB_REFUSED = [
  `(?:${WORD})?(?<!잊|잊어버리|까먹|빼먹|빠뜨리|놓치)지[는도]? ?(?:마(?![가-힣])|마[라세십시요]|말[고아자것라]|말 것)`,
  `(?:${WORD})?(?:쓰|[사이]용하|건드리|거치)지[는도]? ?않(?:[고을아]|는(?! ?(?:${KOREAN_CODE})))`,
  "안 ?(?:쓰고|쓸|써|쓰니|씁|하고(?! ?있)|해도)",
].join("|");

/** Where the user heard of the task is not what the task is about. */
const ENGLISH_SOURCE = [
  `${COMMAND_START}(?:the|this|a|my|our)(?: ${WORD}){0,2} (?:ticket|issue|thread|email|post|video) (?:says|said|mentions)`,
  `${COMMAND_START}(?:(?:i|we) (?:saw|read|heard)(?: it| this| that)? (?:in|on)|according to)${wordsUntil(NEW_PHRASE, MAX_PHRASE_WORDS)}`,
  String.raw`\b(?:said|mentioned|asked|reported|complained|told (?:me|us)) (?:on|in|over) ${WORD}(?= that\b|[,:])`,
].join("|");
const KOREAN_SOURCE = [
  "에서 (?:봤|읽었|들었)는데|(?<=티켓|이슈|스레드|메일|영상)[을를에]? 보니|에 따르면",
  `(?:에서|으?로)(?: ${WORD}[이가])? (?:그러[던는]데|말하던데|물어보던데|(?:받은|들은|본) ?건데)`,
].join("|");

/** What is put off, done with or left to the user is not asked for now. "Later" only counts where it ends the clause. */
const ENGLISH_NOT_NOW = [
  `${COMMAND_START}(?:(?:i|we)(?:['’]ll| will| can)|let['’]s)(?: ${WORD}){1,${MAX_PHRASE_WORDS}} (?:later|tomorrow|another time)(?=[.,;!]|$)`,
  `${COMMAND_START}(?:i|we)(?:['’]ve| have)? already (?:did|done|finished|handled)${wordsUntil(NEW_PHRASE, MAX_PHRASE_WORDS)}`,
  `${COMMAND_START}(?:i['’]ll|i will|let me)(?: ${WORD}){1,${MAX_PHRASE_WORDS}} myself`,
  `${COMMAND_START}(?:the|my|our) (?:${WORD} ){1,2}(?:is (?:done|finished)|can wait)(?=[.,;!]|$)(?!,? but)`,
  `${COMMAND_START}(?:thanks|thank you) for${wordsUntil(NEW_CLAUSE, MAX_PHRASE_WORDS)}`,
].join("|");
const KOREAN_NOT_NOW = [
  "[은는] (?:나중에|다음에|이따가?|내일)(?= ?(?:하[고자]|할[게래]|보[고자]|[.,]|$))|[은는] (?:일단 )?(?:보류|미루|미뤄|패스(?=하|[.,]|$))",
  "(?:[은는] (?:이미|벌써|다) 했|[은는]?(?<![안못]) (?:이미 |벌써 |다 )?끝[냈났])(?!는데|으면)",
  "[은는] (?:내가|제가) (?:직접 |알아서 )?(?:할 ?[게래테거]|하겠)",
  "(?: ?해 ?[줘주]셔?서)?(?<![줘요면다라봐해탁좀]) (?:고마워|고맙습|감사합|감사해요)",
].join("|");

const ENGLISH = new RegExp(
  [
    `(?:${ENGLISH_CLAUSE})${NO_REFUSAL}${wordsUntil(NEW_CLAUSE, MAX_CLAUSE_WORDS)}`,
    `(?:${ENGLISH_PHRASE})${wordsUntil(NEW_PHRASE, MAX_PHRASE_WORDS)}`,
    ENGLISH_NO,
    ENGLISH_SOURCE,
    ENGLISH_NOT_NOW,
    `\\bleave(?: ${WORD}){1,${MAX_PHRASE_WORDS}} (?:alone|untouched|as it is|as is)\\b`,
  ].join("|"),
  "gim",
);
const KOREAN = new RegExp(
  `(?<!\\S)(?:${KOREAN_PHRASE}(?: ?(?:${KOREAN_NOUN_REFUSED})|${KOREAN_SOURCE}|${KOREAN_NOT_NOW})|${KOREAN_CLAUSE}(?:${KOREAN_VERB_REFUSED}))[가-힣]*`,
  "g",
);
/** Most texts have none of these, and are spared the slower pattern. */
const KOREAN_CUE =
  /[없말마않안됐끝\u1102]|보류|미[루뤄]|패스|[내제]가|고[마맙]|감사|빼고|제외|대신|아니|금지|[는던건]데|보니|따르면|나중|다음에|이따|내일|[미써다] 했/;

/**
 * Parts a request into what it asks for and what it rules out, puts off or only cites: "do not use Docker", `도커 없이`.
 * A complaint, such as "Docker doesn't start", rules nothing out.
 */
export function splitRefusals(text: string): { asked: string; refused: string } {
  let refused = "";
  const takeOut = (refusal: string): string => {
    refused += `${refusal}\n`;
    return ",";
  };
  const english = text.replace(ENGLISH, takeOut);
  const asked = KOREAN_CUE.test(english) ? english.replace(KOREAN, takeOut) : english;
  return { asked, refused };
}
