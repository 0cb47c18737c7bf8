import { chromium } from "playwright-core";

export function launchChromium() {
  const executablePath = process.env.JEV_TEST_CHROMIUM ?? "/usr/bin/chromium";
  // No name resolves, so the browser's own services reach nothing.
  const args = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"];
  return chromium.launch({ executablePath, args });
}
