import { auditCommand } from "../audit-command.ts";
import type { Feature } from "../feature.ts";

export const audit: Feature<void> = {
  start() {},
  commands: {
    "jev audit": {
      about: "what Jev would have said in this session, or in a saved one",
      run: (_state, argument, context) => auditCommand(context, argument),
    },
  },
};
