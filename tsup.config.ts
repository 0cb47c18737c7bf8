import { basename, dirname, join } from "node:path";
import { defineConfig, type Options } from "tsup";
import { version } from "./package.json";
import { lineMapOf } from "./scripts/line-map.ts";
import { noticesFor } from "./scripts/notices.ts";
import { packVsix } from "./src/adapters/vscode/package/vsix.ts";

/**
 * A runtime compiles all of a file before it runs any of it, so each of these is left out of the bundle that imports it
 * on first use. It gets its own copy of whatever it imports, and so can share no state or class with that bundle.
 * Keep zod out of those that every run loads, `work-tree` and `find-weakenings`: a copy is most of their load.
 */
const LAZY_BUNDLES = {
  main: "src/adapters/cli/main.ts",
  "mcp-main": "src/adapters/cli/mcp-main.ts",
  typesafe: "src/judge/typesafe.ts",
  openrouter: "src/judge/openrouter.ts",
  "proxied-fetch": "src/judge/proxied-fetch.ts",
  searcher: "src/features/search/searcher.ts",
  "work-tree": "src/lib/git/work-tree.ts",
  "find-weakenings": "src/evidence/weakening/find-weakenings.ts",
  lockfile: "src/lib/files/lockfile.ts",
  "front-matter": "src/lib/text/front-matter.ts",
  versions: "src/features/update/versions.ts",
};

/**
 * Only a user's `redactPatterns` need this library. A config is checked synchronously, so it is a CommonJS bundle,
 * and this takes its place in the others.
 */
const REGEXPP_ON_FIRST_USE = `export function RegExpParser(options) {
  return new (require("./regexpp.cjs").RegExpParser)(options);
}`;

/** The same for the Korean vocabulary, which only a request in Korean needs, and a ranking cannot wait for. */
const VOCABULARY_ON_FIRST_USE = `export function vocabulary() {
  return require("./korean.cjs").vocabulary();
}`;

/** Only the report's page holds it. */
const CHART_LIBRARY = "node_modules/uplot";

export const plugin: Options = {
  entry: {
    extension: "src/adapters/pi/extension.ts",
    opencode: "src/adapters/opencode/entry.ts",
    "opencode-tui": "src/adapters/opencode/v2/tui.ts",
    cli: "src/adapters/cli/bin.ts",
    "hook-server": "src/adapters/hooks/server-main.ts",
    "hook-guard": "src/adapters/hooks/guard-main.ts",
    "hermes-server": "src/adapters/hermes/server-main.ts",
    ...LAZY_BUNDLES,
  },
  format: "esm",
  target: "node20",
  // Less text to parse at each start. For a profile with names, build with `--no-minify`.
  minify: true,
  // Only the debug log reads these, for its stack traces, so they are cut down below.
  sourcemap: true,
  // Shared chunks have hashed names, which an update would delete under a running session.
  splitting: false,
  // Inlined CommonJS libraries still `require` Node's own modules.
  banner: {
    js: 'import { createRequire as createBundleRequire } from "node:module"; const require = createBundleRequire(import.meta.url);',
  },
  esbuildOptions(options) {
    // jsonc-parser's `main` is a UMD file whose own imports a bundler cannot follow.
    options.mainFields = ["module", "main"];
    options.lineLimit = 200;
    options.sourcesContent = false;
  },
  esbuildPlugins: [
    {
      name: "notices",
      setup(build) {
        build.onEnd(({ outputFiles = [], metafile }) => {
          const [first] = outputFiles;
          if (!first || !metafile) return;
          const text = noticesFor([...Object.keys(metafile.inputs), CHART_LIBRARY]);
          const path = join(dirname(first.path), "THIRD-PARTY-NOTICES.txt");
          outputFiles.push({ path, text, contents: Buffer.from(text), hash: "" });
        });
      },
    },
    {
      name: "line-maps",
      setup(build) {
        build.onEnd(({ outputFiles = [] }) => {
          for (const file of outputFiles)
            if (file.path.endsWith(".map")) file.contents = Buffer.from(lineMapOf(file.text));
        });
      },
    },
    {
      name: "lazy-bundles",
      setup(build) {
        const filter = new RegExp(`/(${Object.keys(LAZY_BUNDLES).join("|")})\\.ts$`);
        // A host caches modules for life, so a reload after an update must ask for the new ones by a new name.
        build.onResolve({ filter }, ({ kind, path }) =>
          kind === "dynamic-import"
            ? { path: `./${basename(path, ".ts")}.js?v=${version}`, external: true }
            : undefined,
        );
        build.onLoad({ filter: /regexpp[\\/]index\.mjs$/ }, () => ({ contents: REGEXPP_ON_FIRST_USE }));
        build.onLoad({ filter: /korean[\\/]vocabulary[\\/]index\.ts$/ }, () => ({ contents: VOCABULARY_ON_FIRST_USE }));
        build.onResolve({ filter: /^\.\/(regexpp|korean)\.cjs$/ }, () => ({ external: true }));
      },
    },
  ],
};

const requiredOnFirstUse: Options = {
  entry: {
    regexpp: "node_modules/@eslint-community/regexpp/index.mjs",
    korean: "src/lib/lexical/korean/vocabulary/index.ts",
  },
  format: "cjs",
  target: "node20",
  minify: true,
};

/** `jev report --html` copies these into the page, so the licence goes with them. */
const reportPage: Options = {
  entry: {
    "report-page": "src/features/report-page/browser/main.ts",
    "report-style": "src/features/report-page/browser/page.css",
  },
  format: "iife",
  platform: "browser",
  target: "es2022",
  minify: true,
  outExtension: () => ({ js: ".js" }),
  banner: { js: `/*\n${noticesFor([CHART_LIBRARY])}*/` },
};

const editor: Options = {
  entry: { "context-explorer": "src/adapters/vscode/extension.ts" },
  // Editors `require` an extension, and supply `vscode` themselves.
  format: "cjs",
  target: "node20",
  external: ["vscode"],
  minify: true,
  esbuildOptions: plugin.esbuildOptions,
  esbuildPlugins: [
    {
      name: "vsix",
      setup(build) {
        build.onEnd(({ outputFiles = [], metafile }) => {
          const notices = noticesFor(Object.keys(metafile?.inputs ?? {}));
          for (const file of outputFiles) {
            file.path = file.path.replace(/\.cjs$/, ".vsix");
            file.contents = packVsix(file.contents, version, notices);
          }
        });
      },
    },
  ],
};

export default defineConfig([plugin, requiredOnFirstUse, reportPage, editor]);
