import fc from "fast-check";
import { expect, it } from "vitest";
import { fileEffects } from "../../src/shell/files.ts";
import { parseShell } from "../../src/shell/parse.ts";
import { posixPaths } from "../support/platform.ts";

const PATCH = "*** Begin Patch\r\n*** Update File: a.ts\r\n*** Move to: b.ts\r\n+*** Add File: no\r\n*** End Patch";

function bash(line) {
  const { commands, problems } = parseShell(line, { cwd: "/p", home: "/h" });
  const effects = commands.map(fileEffects);
  const all = (key) => posixPaths([...new Set(effects.flatMap((one) => one[key]))]);
  const changesFiles = effects.some((one) => one.changesFiles);
  return { reads: all("reads"), writes: all("writes"), unresolved: [...problems, ...all("unresolved")], changesFiles };
}

it.each([
  ["cat a ~/b | head -n 3", ["/p/a", "/h/b"], []],
  ["sed -n '1,5p' a", ["/p/a"], []],
  ["sed -i '' -e s/a/b/ a", ["/p/a"], ["/p/a"]],
  ["perl -pi -e s/a/b/ a", ["/p/a"], ["/p/a"]],
  ["grep -A 2 word src", ["/p/src"], []],
  ["cd api && echo x >> a 2>&1", [], ["/p/api/a"]],
  ["(cd api; rm a); rm b", [], ["/p/api/a", "/p/b"]],
  ['D=out; echo x | sudo tee "$D/a"', [], ["/p/out/a"]],
  ["cp a b lib/", ["/p/a", "/p/b"], ["/p/lib/a", "/p/lib/b"]],
  ["find . -exec cp {} /tmp/last.xml \\;", [], ["/tmp/last.xml"]],
  ["mv a ../b", ["/p/a"], ["/p/a", "/b"]],
  ["bash -lc 'cd x && touch a'", [], ["/p/x/a"]],
  ["echo $(cat a)", ["/p/a"], []],
  ["{ echo a; } > b", [], ["/p/b"]],
  ["cat > a <<'EOF'\nrm b\nEOF", [], ["/p/a"]],
  [`apply_patch <<'EOF'\n${PATCH}\nEOF`, [], ["/p/a.ts", "/p/b.ts"]],
])("%j names its files", (command, reads, writes) => {
  expect(bash(command)).toMatchObject({ reads, writes, unresolved: [], changesFiles: writes.length > 0 });
});

it.each([
  "git apply x.diff",
  "find . -name '*.ts' -exec grep -q a {} \\; -execdir perl -pi -e s/a/b/ {} +",
  "find . -name '*.py' -exec black {} +",
  "fd -e orig -X rm",
  "patch -p1",
  "git checkout -- .",
  "git stash",
  "npx prettier --write .",
  "npm run lint -- --fix",
  "pnpm format",
  "cargo fmt",
  "rm *.js",
  "cd $SOMEWHERE && rm a",
  "ls | xargs rm",
  "python - <<EOF\nopen('a', 'w').write('x')\nEOF",
  `node -e "fs.writeFileSync('a', '')"`,
])("%j changes files that it does not name", (command) => {
  expect(bash(command)).toMatchObject({ changesFiles: true, writes: [] });
  expect(bash(command).unresolved).not.toEqual([]);
});

it.each([
  "mkdir -p a",
  "npm test > /dev/null 2>&1",
  "git add . && git commit -m 'rm a > b'",
  "git checkout -b topic",
  "git stash list",
  "git apply --check x.diff",
  "find . -exec grep -i -e rm -e sed {} +",
  "cargo fmt --check",
  "python -c \"print(open('a').read())\"",
])("%j changes nothing", (command) => expect(bash(command).changesFiles).toBe(false));

it.each([
  ["characters", "x".repeat(1_000_001)],
  ["commands", "a;".repeat(1001)],
  ["words", "a ".repeat(10_002)],
  ["words", "eval ".repeat(9000)],
  ["levels", `${"( ".repeat(80)}a${" )".repeat(80)}`],
  ["levels", `${"$(".repeat(50_000)}a${")".repeat(50_000)}`],
  ["levels", "$(echo ')' ".repeat(50_000)],
  ["levels", `cat <<E\n${"$(a #)\n".repeat(1900)}`],
  ["levels", "$(cat <<E\n)\nE\n".repeat(1900)],
  ["substitutions", "$(a) ".repeat(50_000)],
  ["expand", `a=${"x".repeat(4000)}; echo ${"$a".repeat(300)}`],
])("says when it gives up: %s", (reason, command) => expect(() => bash(command)).toThrow(reason));

it("names a fault of syntax", () => expect(bash("echo 'open").unresolved.join()).toContain("syntax"));

it("gives absolute paths for any line", () => {
  const token = fc.constantFrom(..."cd rm cat a .. ~ $x x=1 > < | && ; ( ) ' \" $( <<E \n bash -c npm run".split(" "));
  const property = fc.property(fc.array(token, { maxLength: 14 }), (tokens) => {
    const { reads, writes, unresolved } = bash(tokens.join(" "));
    expect([...reads, ...writes].filter((path) => !path.startsWith("/"))).toEqual([]);
    expect(unresolved.join()).not.toMatch(/undefined|not a function/);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
