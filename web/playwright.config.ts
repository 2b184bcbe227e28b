import { defineConfig } from "@playwright/test";
import { launchOptions } from "./e2e/support/browser";

export default defineConfig({
  testDir: "e2e",
  outputDir: "build/test-results",
  // These only end a test that would wait for ever. Python has to start in the browser, perhaps on a busy machine.
  timeout: 240_000,
  expect: { timeout: 60_000 },
  workers: 1,
  forbidOnly: Boolean(process.env.CI),
  reporter: "list",
  use: { launchOptions, actionTimeout: 60_000 },
});
