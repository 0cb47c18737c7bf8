import { termsOf } from "./terms.ts";

/** What people say to a coding agent whatever the task. Written from general usage, not from any evaluation set. */
const EVERYDAY_WORDS = `
  add build change check clean continue copy create delete edit explain find fix get give go handle implement keep
  list look make move open print put read remove rename replace return run see set show start stop tell try update
  work write
  app argument bug call class code command comment component config data directory error example fail failure feature
  field file folder function import input issue line log loop message method module name output page path problem project
  repo result script string task test text thing time tool type user value variable
  good better best new old first last next one two missing wrong broken
  js jsx ts tsx py md json src lib index main
  수정 추가 삭제 변경 확인 실행 작성 생성 설명 파일 코드 함수 변수 이름 테스트 오류 에러 버그 실패 작업
  修复 修改 添加 删除 检查 运行 创建 文件 代码 函数 变量 测试 错误 失败 这个 一个 一下 帮我 使用
  修正 追加 削除 変更 確認 実行 作成 ファイル コード 関数 変数 テスト エラー 失敗`;

let everydayTerms: ReadonlySet<string> | undefined;

/** A catalogue of three skills cannot show which words are common, so this list does. */
export function isEveryday(term: string): boolean {
  everydayTerms ??= new Set(termsOf(EVERYDAY_WORDS));
  return everydayTerms.has(term);
}

/** What any program is made of, whatever it is for. Written from general usage too. */
const PROGRAMMING_WORDS = `
  array attribute boolean byte character column condition constant constructor count default dependency dictionary
  element empty entry exception expression flag header helper instance integer interface item key length library
  logic null number object operation operator option order package parameter pattern pointer property range reference
  request response row setting size source state statement structure syntax table version warning
  allow apply break calculate cause compare compute contain convert define describe expect extract filter format
  generate include load match merge parse pass process produce provide raise repeat reproduce save search sort split support
  throw validate
  behavior case current custom different existing large multiple simple single small specific way`;

let programmingTerms: ReadonlySet<string> | undefined;

/** Such a word can name a subject, as in `format-converter`, but two of them meet in a description by chance. */
export function isAboutAnyProgram(term: string): boolean {
  programmingTerms ??= new Set(termsOf(PROGRAMMING_WORDS));
  return programmingTerms.has(term);
}
