import { statSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** Hosts install a folder without building it, and pi refuses to start if an extension fails to load. */
function warnNotBuilt(_event, context) {
  const folder = fileURLToPath(new URL(".", import.meta.url));
  // omp installs with Bun, which runs a package's build only once it is trusted, and from then on at each update.
  const [, ompPlugins, name] = /^(.*[\\/]plugins)[\\/]node_modules[\\/]([^\\/]+)[\\/]$/.exec(folder) ?? [];
  const mend = ompPlugins ? `\`bun pm trust ${name}\` in ${ompPlugins}` : `\`npm ci\` in ${folder}`;
  const warning = `Jev is off because it is not built. Run ${mend}, then start the agent again.`;
  if (context.hasUI) context.ui.notify(warning, "warning");
  else console.error(warning);
}

/**
 * The file that hosts load. Under any other name, they would list the file in place of the package.
 * They keep it cached for the life of the process, so it must never change:
 * it imports the bundle by modification time, which lets a reload pick up an update.
 */
export default async function jev(host) {
  const bundle = new URL("./dist/extension.js", import.meta.url);
  const built = statSync(bundle, { throwIfNoEntry: false });
  if (!built) return host.on("session_start", warnNotBuilt);
  bundle.search = `m=${built.mtimeMs}`;
  const { default: extension } = await import(bundle.href);
  return extension(host);
}
