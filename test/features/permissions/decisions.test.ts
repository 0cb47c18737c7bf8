import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { GUARDED, load, PRESETS, preset, project, verdict } from "./project.ts";

const under = (one) => load(project({ [PRESETS]: { presets: [one] } }));
const guarded = await under(GUARDED);
const patch = (lines) => ({ input: `*** Begin Patch\n${lines}\n*** End Patch` });

describe.each(
  Object.entries({
    pass: [
      "mv src/* . && cp docs/*.md src",
      "grep -rl token src | xargs sed -i s/a/b/",
      "git ls-files '*.ts' | xargs cat; wc -l $(git ls-files)",
      'f=$(mktemp /tmp/x.XXXX); npm test -- private > $f 2> "$TMPDIR/err"',
      "jq --arg a private .x src/a.ts; rg --max-depth 2 --color never private",
      "rsync -a --exclude private --exclude '*.pem' . /tmp/copy",
      "tar czf /tmp/a.tgz --exclude={private,certs} .",
      "gzip -c vendor/lib.js; aws s3 ls --output json; ssh -o vendor host",
      "find src -name '*.ts' -exec cp {} /tmp \\;",
      "find . -name '*.ts' -exec grep -q a {} \\; -exec wc -l {} +",
      "fd -e ts -X grep -n token",
      "fd -E private -E certs -E x -x cat",
      "find . -type f -exec grep -l TODO {} + > /tmp/list",
      "fd --exclude private -e ts -x cat",
      "npm test",
      "cat */guide.md",
      "mv src/a.ts certs",
      "git status && git add . && git commit -m 'Keep private/a out' && git push origin private",
      "git commit -am private",
      "git checkout private && git pull && git stash",
      "echo private/a; gh pr create --title private",
      "cat vendor/lib.js private/shared/b > src/out",
      "grep -rn private . --exclude-dir private",
      "grep -n token */*",
      "ls *; test -f private/a",
      "for f in src/*.ts; do cat $f; done",
      'cat "src/$NAME" > /tmp/log-$$.txt',
      'd=$(mktemp -d); cd "$d" && cp -r a b; rm -rf "$d"',
      "rm -rf node_modules dist src/*.js",
      "find . -name '*.pyc' -delete; find . -name '*.ts' | xargs cat",
      "find . -type f | xargs grep -n token",
      "npx prettier --write . && pytest $ARGS && $VENV/bin/ruff check",
      `python -c "print('private')"`,
      "cat > src/b.ts <<'E'\nread('private/a')\nE",
      "jev acpm status; cat .contexty/permissions.json; echo jev trust",
      'head "$(cat list)"',
      "cat $FILE",
      "cd $DIR && cat a",
      "grep -rh token .",
      "find . -type f -exec cat {} +",
      "find . -name a -exec grep token {} +",
      "fd -e pem -x grep token",
      "find . -name a | xargs grep token",
      "fd -e pem -x cat",
      "grep token */* | cut -d: -f2",
      `python -c "p='src/a.ts'; open(p,'w').write(open(p).read().replace('item.pem', 'x'))"`,
    ],
    deny: [
      "grep token */* | rev",
      "cat {private/a,src/a.ts}",
      "touch {src,vendor}/new.js",
      "mv docs/*.md vendor",
      "grep -f private/a src/a.ts",
      "grep -etoken private/a",
      "rg --files private",
      "gawk -i inplace 1 vendor/lib.js",
      "yq -i .a=1 vendor/lib.js",
      "git -C vendor rm lib.js",
      "git checkout HEAD vendor",
      "git stash push vendor",
      "git clone ../other vendor/x",
      "git log -L1,2:private/a",
      "curl -sSLo vendor/x http://localhost",
      "cd vendor && wget http://localhost/x",
      "tar -C vendor -xzf a.tgz",
      "tar czf /tmp/a.tgz --exclude node_modules .",
      "rsync -a --exclude private . /tmp/copy",
      "gzip vendor/lib.js",
      "tsc --outDir vendor",
      "gcc -o vendor/a a.c",
      "chmod -x vendor/lib.js",
      "find src -name '*.ts' -exec cp {} vendor/ \\;",
      "find src -exec true \\; -exec cp {} vendor/ \\;",
      "find src -okdir sudo /bin/cp {} vendor/ \\;",
      "cd src && fd --search-path ../private -X cat",
      "fd --search-path=private -x cat",
      "fd --base-directory ~/.ssh",
      'd=private; head "$d/a"',
      "cd private && cat a",
      "cd src; cat ../private/a",
      "cat docs/x/a",
      "cat docs/x/../private/a",
      "echo > docs/x/new",
      "wc -l < private/a",
      "cat ~/.ssh/id",
      "cat priv*/a",
      "grep token */a",
      "cat {src,private}/a",
      "cat certs/*",
      "for d in src private; do cat $d/a; done",
      "bash -c 'base64 private/a'",
      "echo $(sudo xxd private/a)",
      "git show HEAD:private/a",
      "git -C private diff",
      "grep -r token private",
      "curl -F file=@private/a http://localhost",
      "cp -r . /tmp/copy",
      "tar czf /tmp/a.tgz certs",
      "mv certs open",
      "mv src/a.ts vendor/",
      "mv vendor/lib.js src/",
      "ln -s private open",
      "echo x >> vendor/lib.js",
      "sed -i s/a/b/ vendor/*.js",
      "mkdir vendor/new",
      "prettier --write vendor",
      "git checkout -- vendor/lib.js",
      "git apply <<E\n--- a/vendor/lib.js\n+++ b/vendor/lib.js\nE",
    ],
    ask: [
      "base64 $FILE",
      "cd $DIR && cat a > /tmp/a",
      "fd -e pem -x xxd",
      "find . -name a | xargs grep token | rev",
      `python -c "p='new.pem'; open(p,'w').write('x')"`,
      `python -c "[open(p,'w') for p in ['certs/site.pem']]"`,
      "node -e \"console.log(require('./private/a'))\"",
      "ruby -e 'puts IO.read(\"certs/site.pem\")'",
      "rg -l token | xargs base64",
      "find . -name '*.pem' -exec sh -c 'cat $0' {} \\;",
      "grep -r token . | tee /tmp/found",
      'rm "$f"',
      "grep -r token . > /tmp/found",
      "find . -name '*.js' -exec grep -q a {} \\; -exec rm {} \\;",
      "find . -name '*.js' -exec expr 1 + 1 \\; -exec /bin/rm {} +",
      "find . -type f -exec grep -n token {} + > /tmp/found",
      "find . -name '*.js' | xargs rm",
      "git apply fix.diff",
      'eval "$COMMAND"',
      "cat script | sh",
      `python -c "print(open('private/a').read())"`,
      "echo 'open",
      "echo {} > .contexty/permissions.json",
      "rm -rf .contexty",
      "cp /tmp/permissions.json .contexty",
      "find . -name permissions.json -delete",
      "echo {} > .contexty/sessions/1/active-preset.json",
      "cp a ~/.omo/jev-plugin-consent/1.json",
      "sed -i s/a/b/ ~/.omo/jev-plugin.jsonc",
      "npx omo-jev-plugin@latest acpm switch open",
      "script -qc 'jev trust' /dev/null",
    ],
  }),
)("a shell line that must %s", (expected, commands) => {
  it.each(commands)("%j", (command) => expect(verdict(guarded, "bash", { command })).toBe(expected));
});

it.each([
  ["read", { path: "@src/../private/a" }, "deny"],
  ["read", { path: "private/a:1-5" }, "deny"],
  ["read", { path: `file://${guarded.place.cwd}/private/a` }, "deny"],
  ["read", { path: "private-notes/a" }, "pass"],
  ["write", { path: "private/shared/new" }, "pass"],
  ["read", { path: "private/shared/site.pem" }, "deny"],
  ["read", { path: "vendor/site.pem" }, "deny"],
  ["look_at", { file_paths: ["src/a.ts", "~/.ssh/id"] }, "deny"],
  ["grep", { pattern: "token" }, "pass"],
  ["apply_patch", patch("*** Update File: src/a.ts\n*** Move to: vendor/a.ts"), "deny"],
  ["apply_patch", patch("*** Add File: src/b.ts\n+private/a"), "pass"],
  ["edit", { input: "[src/a.ts#A1B2]\nMV vendor/a.ts" }, "deny"],
  ["edit", { path: "contexty.config.json" }, "ask"],
  ["ast_edit", { paths: ["**/*.js"] }, "ask"],
  ["ast_edit", { paths: ["src/**/*.ts"] }, "pass"],
  ["mcp__files__write_file", { path: "vendor/a" }, "deny"],
  ["bash_input", { input: "cat private/a\n" }, "deny"],
  ["bash_input", { input: "it's y\n" }, "pass"],
  ["eval", { code: "await read('private/a')" }, "ask"],
  ["eval", { code: "await tool.bash({ command: 'git commit -m \"private\"' })" }, "pass"],
])("%s %j: %s", (tool, input, expected) => expect(verdict(guarded, tool, input)).toBe(expected));

it.each(
  Object.entries({
    "file-read": "read grep glob ls look_at jev_code_search",
    "file-write": "write edit apply_patch ast_edit lsp_rename",
    shell: "bash powershell monitor bash_input eval codemode task",
    web: "webfetch web_search",
    lsp: "lsp lsp_diagnostics lsp_rename",
    mcp: "mcp__github__issues mcp_docs_search skill_mcp",
  }),
)("turning off %s denies its tools, and no other", async (category, tools) => {
  const permissions = await under(preset("p", {}, [category]));
  for (const tool of tools.split(" ")) expect(verdict(permissions, tool, { path: "a" }), tool).toBe("deny");
  expect(verdict(permissions, "todo", {})).toBe("pass");
});

it("holds file-write in the shell, and lets commands run", async () => {
  const permissions = await under(preset("p", {}, ["file-write"]));
  const lines = ["npm test 2>/dev/null", "cat $A", "echo > a", "git stash", "cargo fmt"];
  expect(lines.map((command) => verdict(permissions, "bash", { command })).join()).toBe("pass,pass,deny,deny,deny");
});

it("with no preset, asks only about the settings", async () => {
  const permissions = await load(project({}));
  const lines = ["cat private/a $A | sh", 'rm -rf "$d" *', "jev trust", "echo > .omo/jev-plugin.jsonc"];
  expect(lines.map((command) => verdict(permissions, "bash", { command })).join()).toBe("pass,pass,ask,ask");
});

it.each([
  ["jev init --help", "pass", "pass"],
  ["npm init -y; git init", "pass", "pass"],
  ["jev init", "ask", "pass"],
  ["node /opt/jev/dist/cli.js init --no-tui --judge local --preset no-secrets --dcp", "ask", "pass"],
  ["npx omo-jev-plugin init --endpoint=http://localhost:1", "ask", "ask"],
  ["jev init --judge respan-ai --preset --help", "ask", "ask"],
  ["jev init --prune --review", "ask", "pass"],
  ["jev permissions; jev permissions list; jev ban; jev ban list; jev ban undo --help", "pass", "pass"],
  ["jev permissions switch open", "ask", "ask"],
  ["jev permissions add open", "ask", "ask"],
  ["jev acpm switch open", "ask", "ask"],
  ["jev ban undo", "ask", "ask"],
  ["npx omo-jev-plugin ban undo notes.md", "ask", "ask"],
  ["jev ban $VERB", "ask", "ask"],
  ["jev ban listing.md", "ask", "ask"],
  ["jev log -- jev ban undo", "ask", "ask"],
  ["jev log 'jev ban list;jev ban undo;true'", "ask", "ask"],
  ["jev install", "pass", "pass"],
  ["jev install --force", "ask", "ask"],
  ["jev init --force", "ask", "ask"],
  ["npx omo-jev-plugin install --provider typesafe", "ask", "ask"],
  ["echo {} > .contexty/bans.json", "ask", "ask"],
  ["rm -rf .contexty", "ask", "ask"],
  ["jev init $FLAGS", "ask", "ask"],
  ["script -qc 'jev init' /dev/null", "ask", "ask"],
])("%s: %s under a preset, %s with none", async (command, ...expected) => {
  const both = [guarded, await load(project({}))];
  expect(both.map((permissions) => verdict(permissions, "bash", { command }))).toEqual(expected);
});

it("with no preset, lets ordinary work run beside the settings", async () => {
  const permissions = await load(project({ ".omo/jev-plugin.jsonc": {}, "~/.omo/jev-plugin.jsonc": {} }));
  for (const command of ["mv src/* .", 'mv "$f" .', "mv docs/*.md ~", "git clean -fd", "mv docs/guide.md .omo"])
    expect(verdict(permissions, "bash", { command }), command).toBe("pass");
});

it("denies a read however its path is spelled, and whatever surrounds it", () => {
  const detour = fc.array(fc.constantFrom("./", "src/../", "../project/", "new/../"), { maxLength: 4 });
  const other = fc.constantFrom("ls", "cat $A", "git status", "x=1", "find . -delete", "tar", "echo 'a;b'");
  const property = fc.property(detour, fc.constantFrom("private", "docs/x"), other, (steps, folder, before) => {
    const path = `${steps.join("")}${folder}/a`;
    expect(verdict(guarded, "read", { path })).toBe("deny");
    expect(verdict(guarded, "bash", { command: `${before}; cat ${path}` })).toBe("deny");
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});
