import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "tsup";
import { plugin } from "../../tsup.config.ts";

/** Bundles a script, given by its URL, as the package is bundled. Twenty of these start quickly. */
export async function bundle(script, outDir) {
  const path = fileURLToPath(script);
  const name = basename(path, ".ts");
  const entry = { [name]: path };
  await build({
    ...plugin,
    // Everything goes in the one file.
    esbuildPlugins: [],
    config: false,
    entry,
    outDir,
    clean: false,
    silent: true,
    outExtension: () => ({ js: ".mjs" }),
  });
  return join(outDir, `${name}.mjs`);
}
