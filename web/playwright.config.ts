import { execSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

const PORT = 4179;
const FOLDER = "/some/folder/";

export default defineConfig({
  testDir: "tests",
  projects: [
    { name: "tests", testMatch: "*.test.ts" },
    { name: "bench", testMatch: "bench.ts", timeout: 0 },
  ],
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  workers: 1,
  use: {
    baseURL: `http://localhost:${PORT}${FOLDER}`,
    launchOptions: {
      executablePath: process.env.CHROMIUM ?? execSync("command -v chromium", { encoding: "utf8" }).trim(),
    },
  },
  // It sends no header that the page could depend on.
  webServer: { command: `vite preview --port ${PORT} --strictPort --base ${FOLDER}`, port: PORT },
});
