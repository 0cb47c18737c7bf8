import { PACKAGE_NAME } from "../../lib/package.ts";
import { server } from "./v1/server.ts";
import { setup } from "./v2/setup.ts";

/** OpenCode 1 calls `server`, and OpenCode 2 calls `setup`. */
export default { id: PACKAGE_NAME, server, setup };
