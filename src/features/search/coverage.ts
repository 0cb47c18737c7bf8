const CODE = `
  ts tsx mts cts js jsx mjs cjs vue svelte astro py pyi pyx rb rake erb go rs java kt kts scala sc groovy gradle clj cljs
  cljc c h cc cpp cxx hh hpp hxx inl ipp cu cuh m mm cs fs fsx vb razor cshtml swift dart php lua pl pm r jl ex exs heex
  erl hrl hs ml mli elm gleam zig nim cr d v sv vhd sol f f90 pas ada adb lisp el scm rkt tcl vim gd sh bash zsh fish ps1
  psm1 bat cmd sql proto thrift graphql gql prisma tf hcl nix cmake mk bzl glsl hlsl wgsl asm s coffee res odin cob`;
const TEXT = `
  md mdx rst adoc txt json jsonc json5 yaml yml toml xml ini cfg conf properties html htm css scss sass less hbs ejs pug
  jinja j2 twig liquid tmpl tpl`;
const CODE_EXTENSIONS = new Set(CODE.trim().split(/\s+/));
const TEXT_EXTENSIONS = new Set(TEXT.trim().split(/\s+/));
const BUILD_FILE = /^(?:(?:gnu)?make|docker|container|rake|gem|just|jenkins|vagrant)file(?:\.|$)/;

const HIDDEN = /(?:^|\/)\./;
const MACHINE_MADE = /[.-](?:min|bundle)\.\w+$|(?:^|[/.-])(?:lock|shrinkwrap)\.(?:json|ya?ml)$|(?:^|\/)node_modules\//;
/** Named for the secrets themselves. Code that only handles them, such as `secret-store.ts`, is covered. */
const SECRET_NAME =
  /(?:^|[/.])_?(?:secrets?|credentials?|creds|passwords|(?:api|private|secret)[_-]?keys?|id_(?:rsa|dsa|ecdsa|ed25519))(?:[./]|$)/;
/** Outside code, one such word in the name is enough. */
const SECRET_DATA =
  /(?:^|[._-])(?:secrets?|credentials?|creds|passw(?:or)?ds?|tokens?|keys?|auth|env|vault|kubeconfig|adminsdk|service[_-]?account)(?:[._-]|$)/;
const PROSE = /\.(?:mdx?|rst|adoc|html?|s?css)$/;

/** People wrap lines near 100 characters. A file that averages several times that was written by a tool. */
const MINIFIED_MEAN_LINE = 300;
const MINIFIED_MIN_CHARS = 1000;

/** What a path holds, judged by its name. Undefined when search does not cover it. */
export function kindOf(path: string): "code" | "text" | undefined {
  const lower = path.toLowerCase();
  if (HIDDEN.test(lower) || MACHINE_MADE.test(lower) || SECRET_NAME.test(lower)) return undefined;
  const name = lower.slice(lower.lastIndexOf("/") + 1);
  const extension = name.includes(".") ? name.slice(name.lastIndexOf(".") + 1) : "";
  if (CODE_EXTENSIONS.has(extension)) return "code";
  if (SECRET_DATA.test(name) && !PROSE.test(name)) return undefined;
  if (BUILD_FILE.test(name) || (extension === "" && /(?:^|\/)(?:bin|scripts?|libexec)\/[^/]+$/.test(lower)))
    return "code";
  return TEXT_EXTENSIONS.has(extension) ? "text" : undefined;
}

/** False for a binary or minified file. Prose may keep a whole paragraph on one line. */
export function isReadable(path: string, text: string): boolean {
  if (text.includes("\0")) return false;
  if (text.length < MINIFIED_MIN_CHARS || /\.(?:mdx?|rst|adoc|txt)$/i.test(path)) return true;
  let lines = 1;
  for (let at = text.indexOf("\n"); at >= 0 && at < text.length - 1; at = text.indexOf("\n", at + 1)) lines++;
  return text.length / lines <= MINIFIED_MEAN_LINE;
}
