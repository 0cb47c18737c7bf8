import { expect, test } from "vitest";
import { answerText } from "../../../src/features/search/format.ts";
import { pathsOf, project } from "./project.ts";

const body = "    step()\n".repeat(12);

test.each([
  ["where are coupons honoured", "def apply_coupon(cart):"],
  ["refund order", "def refund_order(order):"],
])("%s gives the definition first", async (query, definition) => {
  const { find } = project({
    "shop.py": [
      `def checkout(cart):\n    # Coupons are honoured once.\n    apply_coupon(cart)\n${body}`,
      `def apply_coupon(cart):\n${body}`,
      `def order_report():\n    # Each order, each refund, and the refund of each order.\n${body}`,
      `def refund_order(order):\n${body}`,
    ].join("\n"),
  });
  expect((await find(query)).results[0].excerpt.split("\n")[0]).toBe(definition);
});

test("a definition's line stays in an excerpt that its comment makes too long", async () => {
  const { find } = project({ "a.ts": `${`// ${"word ".repeat(30)}\n`.repeat(40)}function sendMail() {}\n` });
  expect((await find("sendMail")).results).toMatchObject([{ startLine: 41, excerpt: "function sendMail() {}" }]);
});

const SHOP = {
  "cart.ts": "function addItem(cart, price) {}\n",
  "mail.ts": "function sendMail(offset) {}\n",
  "deploy.ts": "function deployServer(commit) {}\n",
  "note.ts": "// 배포 전에 재고를 확인한다\nfunction run() {}\n",
  "webhook.ts": "function trello() {}\n",
};

test.each([
  ["where is an item added to the cart", undefined],
  ["how is mail sent quickly to the offset", undefined],
  ["sendMail", undefined],
  ["메일 보내기", undefined],
  ["kafka consumer offset commit", 'the code lacks "kafka", "consumer"'],
  ["sendKafkaEvent", 'the code lacks "sendKafkaEvent"'],
  ["price offset commit", "the query's words are far apart"],
  ["블루투스 배터리 가격", "the code lacks"],
])("the match of %s is weak because: %s", async (query, reason) => {
  const answer = await project(SHOP).find(query);
  if (reason) expect(answerText(answer)).toContain(`\nWeak match: ${reason}`);
  else expect(answer.notes).toEqual([]);
});

test("a Korean query finds English code and Korean comments", async () => {
  const { find } = project(SHOP);
  expect(pathsOf(await find("서버를 배포하는 곳"))).toEqual(["deploy.ts", "note.ts"]);
  expect(pathsOf(await find("재고는 어디서 확인하나요"))).toEqual(["note.ts"]);
  expect(pathsOf(await find("트렐로"))).toEqual(["webhook.ts"]);
});

test("the senses of a Korean word count as one word", async () => {
  const { find } = project({ "a.ts": "run(remove, delete, erase, drop);\n", "b.ts": "run(delete, user, one, two);\n" });
  expect(pathsOf(await find("사용자 삭제"))).toEqual(["b.ts", "a.ts"]);
});
