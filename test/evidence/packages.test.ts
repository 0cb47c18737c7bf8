import { resolve } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { isManifest, packagesIn } from "../../src/evidence/packages.ts";
import { posixPaths } from "../support/platform.ts";

const pom = (name, body = "") =>
  `<?xml version="1.0"?>\n<project xmlns="x">\n<parent><artifactId>top</artifactId><relativePath/></parent>\n<!-- <artifactId>old</artifactId> -->\n<artifactId>${name}</artifactId>\n${body}</project>`;
const uses = (name) => `<dependencies><dependency><artifactId>${name}</artifactId></dependency></dependencies>`;

const WORKSPACES: [string, Record<string, string>, Record<string, [string, ...string[]]>][] = [
  [
    "npm",
    {
      "a/package.json": '{\n// the server\n"name": "@acme/server", "devDependencies": {"core": "*", "zod": "4",},\n}',
      "b/package.json": '{"name": "core", "dependencies": {"le',
      "c/package.json": '{"type": "module"}',
    },
    { "@acme/server": ["a", "core"], core: ["b"] },
  ],
  [
    "Cargo",
    {
      "Cargo.toml": '[workspace]\n[workspace.dependencies]\nmy-core = { path = "b" }\n[package]\nname = "top"\n',
      "a/Cargo.toml":
        '[[bin]]\nname = "tool"\n[package] # ours\nname = "cli"\n[dependencies]\nmy-core.workspace = true\n# top = "1"\n[dev-dependencies.util]\npath = "../c"',
      "b/Cargo.toml": '[package]\nname="my-core"\n[target.\'cfg(unix)\'.dependencies]\nu = { package = "util" }',
      "c/Cargo.toml": "[package]\n  name = 'util'",
    },
    { top: [""], cli: ["a", "my-core", "util"], "my-core": ["b", "util"], util: ["c"] },
  ],
  [
    "Python",
    {
      "a/pyproject.toml": '[project]\nname = "api"\ndescription = "util"\ndependencies = [\n  "My_Core[fast]>=1",\n]',
      "b/pyproject.toml":
        '[tool.poetry]\nname = "my-core"\n[tool.poetry.group.dev.dependencies]\nutil = { path = "../c" }',
      "c/pyproject.toml": '[project]\nname = "util"',
    },
    { api: ["a", "my-core"], "my-core": ["b", "util"], util: ["c"] },
  ],
  [
    "Go",
    {
      "a/go.mod": "// module old\nmodule x.test/a\n\nrequire (\n\tx.test/b v0.0.0\n)\n",
      "b/go.mod": "module x.test/b\n",
    },
    { "x.test/a": ["a", "x.test/b"], "x.test/b": ["b"] },
  ],
  [
    "Maven",
    {
      "a/pom.xml": pom("web", uses("core")),
      "b/pom.xml": pom("core", `<dependencyManagement>${uses("web")}</dependencyManagement>`),
    },
    { web: ["a", "core"], core: ["b"] },
  ],
  [
    "Gradle",
    {
      "settings.gradle.kts": 'project(":util").projectDir = file("c")',
      "app/build.gradle.kts": 'dependencies {\n implementation(projects.libs.coreApi)\n api(project(":util"))\n}',
      "libs/core-api/build.gradle": "dependencies { api project(path: ':util') }",
      "c/build.gradle": "",
    },
    { ":app": ["app", ":util", ":libs:core-api"], ":libs:core-api": ["libs/core-api", ":util"], ":util": ["c"] },
  ],
];

test.each(WORKSPACES)("reads a %s workspace, however its files were saved", (_, files, expected) => {
  for (const save of [(text) => text, (text) => `\uFEFF${text.replaceAll("\n", "\r\n\r\n")}`]) {
    const manifests = Object.entries(files).map(([path, text]) => ({ path: resolve("/p", path), text: save(text) }));
    expect(manifests.every(({ path }) => isManifest(path))).toBe(true);
    const found = packagesIn(manifests).map(({ name, folder, dependencies }) => [
      name,
      [posixPaths(folder).slice(3), ...dependencies],
    ]);
    expect(Object.fromEntries(found)).toEqual(expected);
  }
});

test("a lock file is no manifest", () => {
  expect(["/p/package-lock.json", "/p/go.sum", "/p/constructor"].filter(isManifest)).toEqual([]);
});

test("a damaged manifest gives at most its own package, and depends only on known ones", () => {
  const files = WORKSPACES.flatMap(([, each]) => Object.entries(each));
  fc.assert(
    fc.property(fc.constantFrom(...files), fc.nat(200), fc.string(), ([path, text], at, junk) => {
      const found = packagesIn([{ path: `/p/${path}`, text: text.slice(0, at) + junk }]);
      expect(found.length).toBeLessThan(2);
      expect(found.flatMap(({ dependencies }) => dependencies)).toEqual([]);
    }),
    { seed: 1, numRuns: 300 },
  );
  expect(packagesIn([{ path: "/p/package.json", text: "[".repeat(100_000) }])).toEqual([]);
});
