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
