import { mkdirSync, writeFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { answerDialog, choose, guesswork, message, open, press, test } from "./page";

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

test("a daily game survives midnight, and each day counts as in the command", async ({ page }) => {
  await page.clock.install({ time: new Date(2025, 2, 13, 23, 58) });
  await choose(page, "wordle", "daily");
  await page.keyboard.type("crane\n");
  await expect(message(page)).toContainText("Guess 2 of 6");
  await expect(page.getByRole("button", { name: "Today's game" })).toBeDisabled();
  await page.clock.fastForward("05:00");
  await expect(page.getByRole("button", { name: "Today's game" })).toBeEnabled();
  await page.reload();
  await expect(page.locator("#game-description")).toContainText("2025-03-13");
  await page.keyboard.type("vista\n");
  await expect(page.locator("#analysis")).toContainText("Played 1, won 1. Streak 1, longest 1.");
  await press(page, "Today's game");
  await page.keyboard.type("fuzzy\ncrane\n");
  for (let count = 0; count < 2; count += 1) await press(page, "Hint");
  await expect(page.locator("#analysis h2")).toContainText("secrets remain");
  const remaining = Number.parseInt((await page.locator("#analysis h2").textContent()) ?? "", 10);
  await page.keyboard.type("bacon\n");
  await expect(page.locator("#analysis")).toContainText("Played 2, won 2. Streak 2, longest 2.");
  await expect(page.locator(".histogram li")).toHaveText(["0", "1", "1"]);
  await expect(page.locator("#analysis pre")).toContainText("2025-03-14 with 1 hint 3/6");
  await expect(page.locator("#analysis tbody")).toContainText(`${remaining} → 1`);
  await press(page, "Copy result");
  await expect(page.locator("#analysis")).toContainText("Copied.");

  const folder = test.info().outputPath("data/guesswork");
  mkdirSync(folder, { recursive: true });
  writeFileSync(`${folder}/daily.json`, await page.evaluate(() => localStorage["guesswork:daily"]));
  const said = guesswork(["play", "wordle", "--daily", "--date", "2025-03-14"], "n\n");
  expect(said).toContain(await page.locator("#analysis pre").textContent());
  expect(said).toContain("Played 2, won 2.");
});

test("of two tabs, the first to move counts", async ({ page, context }) => {
  await context.clock.setFixedTime(new Date(2025, 2, 14, 12));
  await choose(page, "wordle", "daily");
  const [follower, deaf] = [await context.newPage(), await context.newPage()];
  // This one stands for a tab that the browser had frozen.
  await deaf.addInitScript(() => addEventListener("storage", (event) => event.stopImmediatePropagation()));
  for (const tab of [follower, deaf]) {
    await open(tab, "#games");
    await expect(message(tab)).toContainText("Guess 1 of 6");
  }
  await page.keyboard.type("bacon\n");
  await expect(message(follower)).toContainText("Found in 1 guess");
  await deaf.keyboard.type("crane\n");
  await expect(message(deaf)).toContainText("Found in 1 guess. It has gone on in another tab.");
});

test("hard mode stays chosen, and its refusal names the letter and the place", async ({ page }) => {
  await choose(page, "wordle", "play");
  await page.keyboard.type("fuzzy\n");
  await expect(page.locator("#rows li")).toHaveCount(1);
  const mode = page.getByLabel("Mode", { exact: true });
  await mode.selectOption("assist");
  await page.getByLabel("Hard mode").check();
  await mode.selectOption("play");
  await expect(page.getByLabel("Hard mode")).not.toBeChecked();
  await mode.selectOption("assist");
  await expect(page.getByLabel("Hard mode")).toBeChecked();
  await page.keyboard.type("crane255\nsolid\n");
  await expect(message(page)).toContainText("letter 5 must be E, and it must have R");
});

test("a board takes eight colours and blanks, and estimates and risks are marked", async ({ page }) => {
  await choose(page, "mastermind", "assist");
  await page.getByLabel("Colours").selectOption("8");
  await page.getByLabel("Blanks").check();
  await page.keyboard.type("wk_r\n");
  const advice = guesswork(["assist", "mastermind", "--symbols", "8", "--blank", "WK_R=0,0", "--json"]);
  await expect(page.locator("#analysis h2")).toHaveText(`${JSON.parse(advice).remaining} secrets remain`);
  await expect(page.locator("#rows li")).toHaveText([/^white black blank red: /]);

  await choose(page, "wordle", "assist");
  await page.keyboard.type("fuzzy\nmummy\nvivid\ncocoa\n");
  await expect(page.locator("#rows li")).toHaveCount(4);
  const [best] = JSON.parse(
    guesswork([
      "assist",
      "wordle",
      ..."fuzzy mummy vivid cocoa".split(" ").map((it) => `${it}=.....`),
      "--json",
    ]),
  ).guesses;
  await expect(page.locator("#analysis tbody tr").first()).toContainText(
    `${Math.round(100 * best.win_chance)}%`,
  );

  await choose(page, "bulls", "assist");
  await page.keyboard.type("0123\n4567");
  await expect(page.locator("#guess")).toHaveValue("4567");
  await page.getByLabel("In place", { exact: true }).selectOption("4");
  await press(page, "Enter");
  const { moves } = JSON.parse(guesswork(["review", "bulls", "0123", "4567", "--json"]));
  const marks = moves.map(({ proven }: { proven: boolean }) => (proven ? /^[^~]/ : /^~/));
  await expect(page.locator("#analysis h2")).toHaveText("Review");
  await expect(page.locator("#analysis td:nth-child(3)")).toHaveText(marks);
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
    await page.getByRole("button", { name: /^Correct move 2/ }).tap();
    await expect(page.locator("#analysis h2")).toHaveText(`${advice.remaining} secrets remain`);
    await tap("Undo");
    await expect(page.locator("#rows li")).toHaveCount(1);

    const remainingAfter = (move: string) =>
      `${JSON.parse(guesswork(["assist", "wordle", move, "--json"])).remaining} secrets remain`;
    await tap(/^Move 1, Letter 2/);
    await expect(page.locator("#analysis h2")).toHaveText(remainingAfter("crane=.G..G"));
    await tap("Type move 1 again");
    for (const key of ["Erase", "Erase", "t", "e, in place", "Enter"]) await tap(key);
    await expect(page.locator("#rows li")).toHaveText([/^crate: /]);
    await expect(page.locator("#analysis h2")).toHaveText(remainingAfter("crate=.G..G"));
  });

  test("no button moves during a game, and giving up asks first", async ({ page }) => {
    await page.clock.setFixedTime(new Date(2025, 2, 14, 12));
    await choose(page, "bulls", "daily");
    await expect(message(page)).toContainText("Guess 1 of 10");
    const places = () =>
      page
        .locator("#keys button, #table .bar button")
        .evaluateAll((all) => all.map((it) => it.getBoundingClientRect().y + scrollY));
    const before = await places();
    await page.keyboard.type("0011\n");
    await expect(message(page)).toContainText("not a guess");
    expect(await places()).toEqual(before);
    for (let count = 0; count < 4; count += 1) await page.keyboard.press("Backspace");
    const asked = answerDialog(page, false);
    await press(page, "Give up");
    expect(await asked).toContain("Give up");
    await expect(page.getByRole("button", { name: "Give up" })).toBeEnabled();
    await page.keyboard.type("0123\n".repeat(7));
    await expect(message(page)).toContainText("Guess 8 of 10");
    void answerDialog(page, true);
    await press(page, "Give up");
    await expect(message(page)).toContainText("The secret was");
    expect(await places()).toEqual(before);
  });

  test("Mastermind is assisted to its end", async ({ page }) => {
    await choose(page, "mastermind", "assist");
    for (const [guess, inPlace, outOfPlace] of [
      ["RRGB", "1", "2"],
      ["RGBY", "4", "0"],
    ] as const) {
      await page.keyboard.type(guess);
      await expect(page.locator("#guess")).toHaveValue(guess);
      await page.getByLabel("In place", { exact: true }).selectOption(inPlace);
      await page.getByLabel("Out of place", { exact: true }).selectOption(outOfPlace);
      await page.getByRole("button", { name: "Enter" }).tap();
      await expect(message(page)).toContainText(`${inPlace} in place, ${outOfPlace} out of place`);
    }
    await expect(page.locator("#analysis")).toContainText("Won in 2 guesses");
  });
});
