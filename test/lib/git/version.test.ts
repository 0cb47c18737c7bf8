// biome-ignore-all lint/suspicious/noTemplateCurlyInString: the cases are source text
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { versionOf } from "../../../src/lib/git/version.ts";

test.each([
  ["txt", "\uFEFFa\r\nb\r\n", "a\nb\n"],
  [
    "ts",
    "const a={'b':1.50,c:[1,2,],};f(x=>x,'it\\'s')",
    'const a = {\n  b: 1.5,\n  c: [1, 2],\n};\nf((x) => x, "it\'s");\n',
  ],
  ["ts", "a()\n;[b] = c\nif (d)\n  e()\ndo {} while (f)\ng()", "a(); [b] = c; if (d) e(); do {} while (f); g();"],
  [
    "ts",
    "function f() { return a && b || c * d / e }",
    "function f() {\n  return (\n    (a && b) ||\n    (c * d) / e\n  );\n}",
  ],
  ["ts", "import {b,a} from 'z'\nimport y from 'y'\nf()", 'import y from "y";\nimport { a, b } from "z";\n\nf();'],
  ["ts", "type A = 'a' | 'b' // one\n// two", 'type A =\n  | "a"\n  | "b"; // one two'],
  ["ts", "f(`a ${ b+1 }`, /['\"]/, c/d)", "f(`a ${b + 1}`, /['\"]/, c / d);"],
  [
    "tsx",
    "const a = <p id='x'>It's <b>{n}</b> now</p>",
    'const a = (\n  <p id="x">\n    It\'s{" "}\n    <b>{n}</b> now\n  </p>\n);',
  ],
  [
    "py",
    "if (a):\n  '''Doc.\n\n  More.\n  '''\n  f(U'x',\n    y,)\nelse: pass",
    'if a:\n    """Doc.\n\n    More.\n    """\n    f("x", y)\nelse:\n    pass\n',
  ],
  [
    "py",
    "import b, a\nfrom m import y, x\n(p, q) = r + \\\n  s",
    "import a\nimport b\nfrom m import (\n    x,\n    y,\n)\n\np, q = r + s",
  ],
  [
    "go",
    'import ("b";"a")\nfunc f(){x:=g(1,2);h(x)}',
    'import (\n\t"a"\n\t"b"\n)\n\nfunc f() {\n\tx := g(\n\t\t1, 2,\n\t)\n\th(x)\n}\n',
  ],
  [
    "rs",
    "use b::{d,c};use a;fn f<'a>(x:&'a T){match x{A=>g('\"'),B=>{},}}",
    "use a;\nuse b::{c, d};\nfn f<'a>(\n    x: &'a T,\n) {\n    match x {\n        A => {\n            g('\"')\n        }\n        B => {}\n    }\n}",
  ],
  [
    "java",
    "import b.B;import a.A;class C{int f(){return 1;}}",
    "import a.A;\nimport b.B;\nclass C\n{\n  int f() { return 1; }\n}",
  ],
  ["json", '{"a":[1,2]}', '{\n  "a": [1, 2]\n}\n'],
  [
    "yml",
    "a:\n- b: 'x'\n  c: [ 1,2 ]\n\nd: |\n  e\n   f\n",
    'a:\n    - b: "x"\n      c: [1, 2]\nd: |\n    e\n     f\n',
  ],
  ["css", "a>b,c{color:#FFF;content:'x'}", 'a > b,\nc {\n  color: #fff;\n  content: "x";\n}\n'],
  ["rb", "def f\n    g 'a'  \n\nend", "def f\n  g 'a'\nend\n"],
])("formatting keeps the version of .%s: %j", (extension, before, after) => {
  expect(versionOf(`a.${extension}`, after)).toBe(versionOf(`a.${extension}`, before));
});

test.each([
  ["ts", "a - -b", "a-- - b"],
  ["ts", "a + ++b", "a++ + b"],
  ["ts", "x = (a+b)*c", "x = a+b*c"],
  ["ts", "x = a - (b - c)", "x = a - b - c"],
  ["ts", "x = (a?.b).c", "x = a?.b.c"],
  ["ts", "x = (a ?? b) || c", "x = a ?? b || c"],
  ["ts", "f((a, b))", "f(a, b)"],
  ["ts", "f(() => ({}))", "f(() => {})"],
  ["ts", "x = [a,,]", "x = [a,]"],
  ["ts", "return\nx", "return x"],
  ["ts", "a\n++b", "a++\nb"],
  ["ts", "a;\n(b)", "a\n(b)"],
  ["ts", "a;\n`b`", "a\n`b`"],
  ["ts", "if (a); b()", "if (a) b()"],
  ["ts", "if (a) {}; else {}", "if (a) {}\nelse {}"],
  ["ts", "for (;a;) {}", "for (a;;) {}"],
  ["ts", "f('a b')", "f('a  b')"],
  ["ts", "f('a')", "f(a)"],
  ["ts", "f(`a ${b} c`)", "f(`a ${b}  c`)"],
  ["ts", "if (a) /b c/.test(d)", "if (a) /b  c/.test(d)"],
  ["ts", "// a\nb()", "// a b()"],
  ["ts", "// @ts-ignore\na()\nb()", "a()\n// @ts-ignore\nb()"],
  ["ts", "import 'a'\nimport 'b'", "import 'b'\nimport 'a'"],
  ["ts", "import { a as b } from 'm'", "import { b as a } from 'm'"],
  ["ts", "f('a,  b)", "f('a, b)"],
  ["tsx", "x = <p>a, b</p>", "x = <p>a,b</p>"],
  ["tsx", "x = <p>a <b/></p>", "x = <p>a\n<b/></p>"],
  ["py", "x = (1,)", "x = (1)"],
  ["py", "x[1,]", "x[1]"],
  ["py", "assert (a, b)", "assert a, b"],
  ["py", "x = [(a for a in b)]", "x = [a for a in b]"],
  ["py", "if a:\n  b\n  c", "if a:\n  b\nc"],
  ["py", " a = 1", "a = 1"],
  ["py", "x = (a\n+ b)", "x = a\n+ b"],
  ["py", "x = f'{a}'", "x = '{a}'"],
  ["py", 'x = f"{a["b c"]}"', 'x = f"{a["b  c"]}"'],
  ["py", 'x = """\n a"""', 'x = """\n  a"""'],
  ["py", "from a import x\nfrom b import x", "from b import x\nfrom a import x"],
  ["go", "x := 'a'", 'x := "a"'],
  ["go", "//go:build a", "// go:build a"],
  ["go", "f(\n\ta\n)", "f(\n\ta,\n)"],
  ["rs", "fn f() { a; }", "fn f() { a }"],
  ["rs", "let x = (1,);", "let x = (1);"],
  ["rs", 'f(r#"a" b"#)', 'f(r#"a"  b"#)'],
  ["java", "int a = 1;", "int a = 1"],
  ["c", "#define A(x) y", "#define A (x) y"],
  ["json", "[1,]", "[1]"],
  ["yml", "a:\n  b: 1\n  c: 2", "a:\n  b: 1\nc: 2"],
  ["yml", "- a:\n  b: 1", "- a:\n    b: 1"],
  ["yml", "a: 1", "a: '1'"],
  ["yml", '"a": b, c', '"a": b,c'],
  ["yml", "a: |\n  b\n\n  c", "a: |\n  b\n  c"],
  ["mk", "a:\n\tb", "a:\n  b"],
  ["css", "a :hover {}", "a:hover {}"],
  ["sh", "cat <<E\n a\nE", "cat <<E\na\nE"],
  ["rb", "x = 'a\n b'", "x = 'a\nb'"],
  ["snap", "a\n", "a"],
])("an edit changes the version of .%s: %j", (extension, before, after) => {
  expect(versionOf(`a.${extension}`, after)).not.toBe(versionOf(`a.${extension}`, before));
});

test("a real formatter with other settings keeps the version", () => {
  const style = [
    "--line-width=60",
    "--indent-style=tab",
    "--semicolons=as-needed",
    "--trailing-commas=none",
    "--arrow-parentheses=as-needed",
    "--javascript-formatter-quote-style=single",
  ];
  const source = readFileSync("src/lib/git/history.ts", "utf8");
  const biome = ["node_modules/@biomejs/biome/bin/biome", "format", "--stdin-file-path=a.ts", ...style];
  const formatted = execFileSync(process.execPath, biome, { input: source, encoding: "utf8" });
  expect(formatted).not.toContain(";\n");
  expect(versionOf("a.ts", formatted)).toBe(versionOf("a.ts", source));
});

test("expressions that share a version have the same value, wherever their parentheses are", () => {
  const operators = fc.array(fc.constantFrom("+", "-", "*", "/", "%", "<", "==", "&&", "||", "|", ",", "- -"), {
    minLength: 3,
    maxLength: 3,
  });
  const shapes = [
    "a 0 b 1 c 2 d",
    "(a 0 b) 1 c 2 d",
    "a 0 (b 1 c) 2 d",
    "a 0 b 1 (c 2 d)",
    "(a 0 b 1 c) 2 d",
    "a 0 ((b 1 c) 2 d)",
  ];
  const values = fc.array(fc.integer({ min: -3, max: 7 }), { minLength: 4, maxLength: 4 });
  const property = fc.property(operators, values, (operators, values) => {
    const byVersion = new Map();
    for (const shape of shapes) {
      const code = `return ${shape.replace(/\d/g, (at) => operators[Number(at)])}`;
      const value = new Function("a", "b", "c", "d", code)(...values);
      const version = versionOf("a.js", code);
      if (byVersion.has(version)) expect(value, code).toBe(byVersion.get(version));
      byVersion.set(version, value);
    }
  });
  fc.assert(property, { seed: 14, numRuns: 300 });
});
