import { expect, test } from "vitest";
import { termsOf } from "../../../src/lib/lexical/terms.ts";

test.for([
  ["parseHTTPResponse", "parse http response"],
  ["PARSE_HTTP_RESPONSE", "parse-http.response"],
  ["GitHub", "github"],
  ["migrations", "migrating"],
  ["PDFs", "pdf"],
  ["listURLsByHost", "url"],
  ["utf8Decoder", "utf8 decode"],
  ["ＰＤＦ", "pdf"],
  ["café".normalize("NFD"), "café"],
  ["회의록".normalize("NFD"), "회의록"],
  ["Отчёт", "отчёт"],
  ["데이터베이스마이그레이션", "마이그레이션"],
  ["帮我提取发票金额", "发票"],
  ["データベースを移行する", "データベース 移行"],
  ["ﾃﾞｰﾀ", "データ"],
])("%s holds the terms of %s", ([text, part]) => {
  expect(termsOf(part)).not.toEqual([]);
  expect(termsOf(text)).toEqual(expect.arrayContaining(termsOf(part)));
});

test.for([
  ["PDF를", ["pdf"]],
  ["Slack으로", ["slack"]],
  ["API가", ["api"]],
  ["문서에서", ["문서"]],
  ["표를", ["표"]],
  ["평가", ["평가"]],
  ["평가가", ["평가"]],
  ["배포해주세요", ["배포"]],
  ["배포합니다", ["배포"]],
  ["हिन्दी", ["हिन्दी"]],
  ["could you please do it?", []],
  ["3D 404 — 🎉", ["3d", "404"]],
  ["f".repeat(64), []],
])("%s gives %j", ([text, terms]) => {
  expect(termsOf(text)).toEqual(terms);
});
