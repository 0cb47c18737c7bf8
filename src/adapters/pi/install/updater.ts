import { PACKAGE_FOLDER } from "../../../lib/package.ts";
import type { Place } from "../../../lib/paths/place.ts";
import type { SelfUpdate } from "../../../runtime/harness.ts";
import { hostName } from "../environment.ts";
import { PACKAGE_SOURCE, registryCopy } from "./copy.ts";

/** Where a host compiled by Bun keeps its script, which only that binary can see. */
const BUILT_IN_SCRIPT = /\$bunfs|~BUN/;

/** The running host itself, unless it is OmO, whose launcher sets up its folders. */
function hostCommand(): string[] {
  const { OMO_BIN, SENPI_BIN } = process.env;
  const name = hostName();
  if (name === "omo") return [OMO_BIN || SENPI_BIN || name];
  if (name === "senpi" && SENPI_BIN) return [SENPI_BIN];
  const script = process.argv[1] ?? "";
  return BUILT_IN_SCRIPT.test(script) ? [process.execPath] : [process.execPath, script];
}

export function selfUpdate(place: Place): SelfUpdate {
  return {
    command: [...hostCommand(), "update", PACKAGE_SOURCE],
    typedCommand: `${hostName()} update ${PACKAGE_SOURCE}`,
    installedCopy: () => registryCopy(PACKAGE_FOLDER, place),
  };
}
