// Times the page beside a release build of the command, in one run. `docs/browser.md` has the figures.

import { readdirSync } from "node:fs";
import { expect } from "@playwright/test";
import { guesswork, open, openPrompt, ROOT, read, test } from "./page";

const ROUNDS = 3;
const SCRIPTS = "benches/peers/scripts/loops";
const SOLVES = ['"bulls"', '"mastermind", #{ symbols: 8 }', '"numbers"'];
const POSITIONS: [game: string, typed: string][] = [
  ["wordle", ""],
  ["wordle", "crane255\n"],
  ["wordle", "fuzzy\n"],
  ["mastermind", ""],
  ["bulls", ""],
  ["bulls", "0123\n"],
  ["jotto", ""],
  ["jotto", "fuzzy\n"],
];

test("scripts and solve", async ({ page }) => {
  const names = readdirSync(`${ROOT}/${SCRIPTS}`).filter((name) => name.endsWith(".rhai"));
  const jobs = [
    ...names.map((name) => ({ name, code: read(`${SCRIPTS}/${name}`) })),
    ...SOLVES.map((name) => ({ name, code: `puts solve(Game(${name}), #{ threads: 1 }).total;` })),
  ];
  const terminal = await openPrompt(page);
  await open(page, "#script");
  console.log("| job | command | page | ratio |\n|---|---|---|---|");
  for (const { name, code } of jobs) {
    const script = `let started_at = timestamp();\n${code}\n;puts started_at.elapsed;`;
    await page.getByRole("textbox", { name: "Script", exact: true }).fill(script);
    let [native, browser] = [Infinity, Infinity];
    for (let round = 0; round < ROUNDS; round += 1) {
      const theirs = guesswork(["-"], script, "release").trim().split("\n");
      await page.getByRole("button", { name: "Run" }).click();
      await page.waitForSelector("#script-terminal[data-state=idle]", { timeout: 0 });
      const ours = (await terminal.text()).trim().split("\n");
      [native, browser] = [Math.min(native, Number(theirs.pop())), Math.min(browser, Number(ours.pop()))];
      expect(ours).toEqual(theirs);
    }
    console.log(
      `| ${name} | ${native.toFixed(2)} s | ${browser.toFixed(2)} s | ${(browser / native).toFixed(1)} |`,
    );
  }
});

for (const [game, typed] of POSITIONS) {
  test(`assist ${game} ${typed.trim()}`, async ({ page }) => {
    await open(page, "#games");
    await page.getByLabel("Game", { exact: true }).selectOption(game);
    // The time counts from when the engine is loaded and the page is cached, as on every later visit.
    await page.waitForSelector("#offline:not([hidden])", { state: "attached" });
    await page.waitForSelector("#keys button");
    let started = performance.now();
    await page.getByLabel("Mode", { exact: true }).selectOption("assist");
    await page.waitForFunction(() => document.querySelector("#analysis h2"));
    if (typed) {
      await page.keyboard.type(typed);
      started = performance.now();
      await page.waitForFunction(
        () => document.querySelector("#rows li") && document.querySelector("#analysis h2"),
      );
    }
    console.log(`${((performance.now() - started) / 1000).toFixed(2)} s`);
  });
}
