import { withWording } from "../../../src/adapters/pi/outcome.ts";
import { shellAction } from "../../../src/evidence/action.ts";
import { findChecks, findScripts } from "../../../src/evidence/checks/find.ts";

/** `ending` is an exit code, or the fields of an outcome. */
const using =
  (find) =>
  (command, ending: number | object = 0, text = "", patterns = []) => {
    const action = shellAction(command, { cwd: "/p", home: "/h" });
    const outcome = typeof ending === "number" ? { status: ending ? "failed" : "ok", exitCode: ending } : ending;
    return find(action, withWording({ ...outcome, text }), patterns);
  };

export const checks = using(findChecks);
export const scripts = using(findScripts);
export const brief = (found) => found.map((check) => check.doubt ?? check.status).join(" ");
export const verdicts = (...args: Parameters<typeof checks>) => brief(checks(...args));

export const PASS = "=== 3 passed in 0.12s ===";
export const FAIL = "=== 1 failed, 2 passed in 0.12s ===";
