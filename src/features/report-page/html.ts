import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { statRegular } from "../../lib/files/stamp.ts";
import { PACKAGE_FOLDER } from "../../lib/package.ts";
import type { PageData } from "./data.ts";

/** Every report starts so, and is known by it. */
const OPENING = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="generator" content="jev report">`;

/** Whether a file that exists is an earlier report, or an empty page such as `mktemp` leaves. */
export async function isReplaceable(path: string): Promise<boolean> {
  const size = statRegular(path)?.size;
  if (size === undefined) return false;
  if (size === 0) return /\.html?$/i.test(path);
  return (await text(createReadStream(path, { end: OPENING.length - 1 }))) === OPENING;
}

const built = (name: string): Promise<string> => readFile(join(PACKAGE_FOLDER, "dist", name), "utf8");

/** A browser hashes the text as it has parsed it, with plain line ends. */
const hashOf = (source: string): string =>
  `'sha256-${createHash("sha256").update(source.replaceAll("\r\n", "\n")).digest("base64")}'`;

/** The whole page. The sessions' text is only in its JSON, from which the script makes text nodes. */
export async function pageHtml(data: PageData): Promise<string> {
  const [script, style] = await Promise.all([built("report-page.js"), built("report-style.css")]);
  const policy = [
    "default-src 'none'",
    `script-src ${hashOf(script)}`,
    `style-src ${hashOf(style)}`,
    // For the empty icon, without which a browser asks a server for one.
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
    "require-trusted-types-for 'script'",
  ];
  return `${OPENING}
<meta http-equiv="Content-Security-Policy" content="${policy.join("; ")}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Jev report</title>
<link rel="icon" href="data:,">
<style>${style}</style>
</head>
<body>
<noscript>This report needs JavaScript. "jev report" and "jev audit" print it as text.</noscript>
<script type="application/json" id="data">${JSON.stringify(data).replaceAll("<", "\\u003c")}</script>
<script>${script}</script>
</body>
</html>
`;
}
