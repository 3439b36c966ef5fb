import { expect, type Page } from "@playwright/test";
import { guesswork, open, test } from "./page";

const message = (page: Page) => page.locator("#game-message");

async function choose(page: Page, game: string, mode: string): Promise<void> {
  await open(page, "#games");
  await page.getByLabel("Game", { exact: true }).selectOption(game);
  await page.getByLabel("Mode", { exact: true }).selectOption(mode);
  await page.getByLabel("Your guess").focus();
}

test("the daily Wordle has the command's secret, survives a reload, and ends in a review", async ({
  page,
}) => {
  await page.clock.setFixedTime(new Date(2025, 2, 14, 23, 30));
  const said = guesswork(["play", "wordle", "--daily", "--date", "2025-03-14"], "give up\n");
  const [, secret] = said.match(/The secret was (\w+)/) ?? [];
  await choose(page, "wordle", "daily");
  await page.keyboard.type("qqqqq\n");
  await expect(message(page)).toContainText("That is not a guess");
  for (let count = 0; count < 5; count += 1) await page.keyboard.press("Backspace");
  await page.keyboard.type("SALET\ncrony\n");
  await expect(message(page)).toContainText("Guess 3 of 6");
  await page.reload();
  await expect(page.locator("#rows li")).toHaveText([/^salet: s /, /^crony: c /]);
  await page.keyboard.type(`${secret}\n`);
  await expect(message(page)).toContainText("Found in 3 guesses");
  const summary = guesswork(["review", "wordle", "salet", "crony", `${secret}`])
    .trim()
    .split("\n")
    .at(-1);
  await expect(page.locator("#analysis")).toContainText(`${summary}`);
  await expect(page.locator("#analysis pre")).toContainText("guesswork wordle 2025-03-14 3/6");
});

for (const game of ["mastermind", "numbers", "bulls", "bagels", "jotto"]) {
  test(`${game} is won by following the hints`, async ({ page }) => {
    await choose(page, game, "play");
    for (let turn = 1; !(await message(page).textContent())?.includes("Found in"); turn += 1) {
      await page.getByRole("button", { name: "Hint" }).click();
      await page.locator("#analysis td button").first().click();
      await page.getByRole("button", { name: "Enter" }).click();
      await expect(page.locator("#rows li")).toHaveCount(turn);
    }
    await expect(page.locator("#analysis")).toContainText(/Won in \d+ guess/);
  });
}

test.describe("on a phone", () => {
  test.use({ viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true });

  test("assist gives the command's advice for tapped colours, and finds a slip", async ({ page }) => {
    await choose(page, "wordle", "assist");
    const tap = (name: string | RegExp) => page.getByRole("button", { name, exact: true }).tap();
    for (const letter of "crane") await tap(letter);
    for (const place of [2, 5, 5]) await tap(new RegExp(`^Letter ${place}`));
    await tap("Enter");
    const advice = JSON.parse(guesswork(["assist", "wordle", "crane=.Y..G", "--json"]));
    await expect(page.locator("#analysis h2")).toHaveText(`${advice.remaining} secrets remain`);
    await expect(page.locator("#analysis td button").first()).toHaveText(advice.guess);
    await page.keyboard.type("crane25\n");
    await expect(page.locator("#analysis")).toContainText("No secret fits");
    await expect(page.locator("#analysis li").first()).toContainText("Move 1 as");
    await page.getByRole("button", { name: "Correct it" }).last().tap();
    await expect(page.locator("#analysis h2")).toHaveText(`${advice.remaining} secrets remain`);
    await tap("Undo");
    await expect(page.locator("#rows li")).toHaveCount(1);
  });

  test("Mastermind is assisted to its end", async ({ page }) => {
    await choose(page, "mastermind", "assist");
    for (const [guess, inPlace, outOfPlace] of [
      ["RRGB", "1", "2"],
      ["RGBY", "4", "0"],
    ] as const) {
      await page.keyboard.type(guess);
      await page.getByLabel("In place", { exact: true }).selectOption(inPlace);
      await page.getByLabel("Out of place", { exact: true }).selectOption(outOfPlace);
      await page.getByRole("button", { name: "Enter" }).tap();
      await expect(message(page)).toContainText(`${inPlace} in place, ${outOfPlace} out of place`);
    }
    await expect(page.locator("#analysis")).toContainText("Won in 2 guesses");
  });
});
