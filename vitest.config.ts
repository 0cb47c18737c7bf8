import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    // Many tests start a real host, which takes seconds on a busy machine.
    testTimeout: 60_000,
    // The default keeps a core free, which on two cores runs the files one by one. One more fills the waits on processes.
    maxWorkers: availableParallelism() + 1,
    projects: [
      {
        extends: true,
        test: {
          name: "main",
          include: ["test/**/*.test.ts"],
          exclude: [
            "test/package/install.test.ts",
            "test/adapters/pi/host/**",
            "test/browser/**",
            "test/contract/programs/**",
            "test/faults/soak/**",
            "test/adapters/vscode/editor/**",
          ],
          // Loading the source again for each file costs a minute. A file that mocks a module resets them itself.
          isolate: false,
          restoreMocks: true,
          globalSetup: "test/support/global-setup.ts",
        },
      },
      {
        // Each starts a real host, so `npm test` runs only the contract on one, and leaves these to `npm run test:host`.
        extends: true,
        test: {
          name: "host",
          include: ["test/adapters/pi/host/*.test.ts"],
          isolate: false,
          restoreMocks: true,
          globalSetup: "test/support/global-setup.ts",
        },
      },
      {
        // Takes minutes, so `npm test` leaves it to `npm run test:soak`.
        extends: true,
        test: {
          name: "soak",
          // The last two run in `npm test` too, at a smaller size.
          include: [
            "test/faults/soak/*.test.ts",
            "test/config/migrate.test.ts",
            "test/features/permissions/enforcer.test.ts",
          ],
          testTimeout: 900_000,
          globalSetup: "test/support/global-setup.ts",
        },
      },
      {
        // Needs Chromium, so `npm test` leaves it to `npm run test:browser`.
        extends: true,
        test: { name: "browser", include: ["test/browser/*.test.ts"] },
      },
      {
        // Needs Chromium and code-server, so `npm test` leaves it to `npm run test:editor`.
        extends: true,
        test: {
          name: "editor",
          include: ["test/adapters/vscode/editor/*.test.ts"],
          testTimeout: 180_000,
          expect: { poll: { timeout: 30_000 } },
        },
      },
      {
        // Installs and starts the other harnesses, so `npm test` leaves it to `npm run test:harnesses`.
        extends: true,
        test: {
          name: "harnesses",
          include: ["test/contract/programs/*.test.ts"],
          testTimeout: 240_000,
          // These programs start their plugins and MCP servers in the background, and a busy machine can lose that race.
          retry: 1,
          globalSetup: "test/contract/programs/global-setup.ts",
        },
      },
      {
        // Needs the npm registry and takes minutes, so `npm test` leaves it to `npm run test:install`.
        extends: true,
        test: { name: "install", include: ["test/package/install.test.ts"], testTimeout: 600_000 },
      },
    ],
  },
});
