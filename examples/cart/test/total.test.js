import assert from "node:assert/strict";
import { test } from "node:test";
import { total } from "../src/total.js";

test("rounds the total to the nearest cent", () => {
  assert.equal(total([1999, 500], 0.08), 2699);
});

test("an empty cart costs nothing", () => {
  assert.equal(total([], 0.08), 0);
});
