import { statSync } from "node:fs";

/**
 * The file that hosts load. They keep it cached for the life of the process, so it must never change:
 * it imports the bundle by modification time, which lets a reload pick up an update.
 */
export default async function jev(host) {
  const bundle = new URL("./dist/extension.js", import.meta.url);
  bundle.search = `m=${statSync(bundle).mtimeMs}`;
  const { default: extension } = await import(bundle.href);
  return extension(host);
}
