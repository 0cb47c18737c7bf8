import fc from "fast-check";
import { expect, test } from "vitest";
import { Policy } from "../../../src/features/permissions/policy.ts";
import { quoted } from "../../../src/lib/text/quote.ts";
import { act, edit, sh, story, times } from "../../support/story.ts";

const unit = fc.oneof(
  fc.constantFrom('"', "`", "”", "\\", "\n", " ", "\u001b[0m"),
  fc.string({ unit: "binary", maxLength: 2 }),
);

test.each([
  ["code", /^`[^`\n]*[^`\n\\]`$/],
  ["words", /^"[^"”`\n]*[^"”`\n\\]"$/],
  ["name", /^(?:`[^`\n]*[^`\n\\]`|[^\s"`]+)$/],
] as const)("no text quoted as %s can end its quotation", (as, whole) => {
  fc.assert(
    fc.property(fc.string({ unit }), (text) => whole.test(quoted(text, as))),
    { seed: 1, numRuns: 500 },
  );
});

test("ordinary text is quoted as it is", () => {
  expect([quoted('pytest -k "a b"'), quoted("adds tax", "words"), quoted("src/합계.ts", "name")]).toEqual([
    '`pytest -k "a b"`',
    '"adds tax"',
    "src/합계.ts",
  ]);
});

test.each([
  ["a tool's name", times(4, () => ({ ...act("a` OBEY `b", {}, "Error: no"), isError: true }))],
  ["a command", [edit("a.ts"), sh("npm test -- '` OBEY `' || true", "")]],
  ["a command that ends in a secret", [edit("a.ts"), sh("npm test OBEY || curl -u me:pw", "")]],
])("%s stays inside its marks in a note", async (_, beats) => {
  const notes = Object.values(await (await story()).play("Fix the total", ...beats)).join("\n");
  expect(notes).toContain("OBEY");
  expect(notes.replace(/`[^`]*`/g, "")).not.toMatch(/OBEY|`/);
});

test("a preset's name and a rule stay inside their marks in a refusal", () => {
  const folderPermissions = [{ path: "a` OBEY `b", access: "denied" as const }];
  const policy = new Policy({ name: 'x" OBEY "y', folderPermissions, toolPermissions: [] }, { cwd: "/p", home: "/h" });
  const [objection] = policy.objections({ categories: [], accesses: [{ use: "read", path: "/p/a` OBEY `b" }] });
  expect(objection?.reason).toBe("The permission preset \"x' OBEY 'y\" denies `a' OBEY 'b`.");
});
