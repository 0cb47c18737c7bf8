import { PACKAGE_FOLDER } from "../../../lib/package.ts";
import { type Check, type CheckResult, fault, ok, warning } from "../../../setup/doctor/check.ts";
import type { Installation } from "../../../setup/installer.ts";
import { findInstallations } from "./installations.ts";

const INSTALL = `\`omo install ${PACKAGE_FOLDER}\` (on senpi, pi or omp, use that name in place of omo)`;

function describe({ listedIn, source, folder, state }: Installation): CheckResult {
  const replace = `Run \`omo remove ${source}\`, then ${INSTALL}.`;
  switch (state) {
    case "ready":
      return ok(`${listedIn} loads ${folder}`);
    case "absent":
      return fault(`${listedIn} lists ${source}, but ${folder} holds no package`, replace);
    case "unbuilt":
      return fault(`${listedIn} loads ${folder}, which is not built`, `Run \`npm ci\` in ${folder}.`);
    case "earlier plugin":
      return warning(`${listedIn} loads the earlier omo-jev-plugin, beside which this one stands down`, replace);
  }
}

export const installationCheck: Check = {
  name: "plugin",
  run: async (context) => (await findInstallations(context)).map(describe),
};
