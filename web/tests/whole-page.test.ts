import { readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect } from "@playwright/test";
import axe from "axe-core";
import { open, openPrompt, ROOT, test } from "./page";

test("under 1.5 MB gzipped is loaded before the first result, and no word list", async ({ page }) => {
  const folder = `${ROOT}/web/dist`;
  const files = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((it) =>
    /\.(?!txt)/.test(it),
  );
  expect(files.some((name) => name.endsWith(".wasm"))).toBe(true);
  const bytes = files.reduce((sum, name) => sum + gzipSync(readFileSync(`${folder}/${name}`)).length, 0);
  console.log(`${bytes} bytes gzipped`);
  expect(bytes).toBeLessThan(1_500_000);

  const lists: string[] = [];
  page.on("request", (request) => request.url().endsWith(".txt") && lists.push(request.url()));
  const terminal = await openPrompt(page);
  await terminal.enter("fib(200)");
  expect(lists).toEqual([]);
  expect(await terminal.enter('Game("wordle", #{ length: 6 }).secrets().len() > 1000')).toBe("=> true");
  expect(lists).toEqual([expect.stringContaining("/6-")]);
});

for (const [colorScheme, width] of [
  ["light", 1200],
  ["dark", 320],
] as const) {
  test(`each section is accessible in ${colorScheme}, and fits ${width} pixels`, async ({ page }) => {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 700 });
    const check = async () => {
      await page.evaluate(axe.source);
      const { violations } = await page.evaluate<axe.AxeResults>("axe.run()");
      expect(violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`))).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
    };
    const terminal = await openPrompt(page);
    await terminal.enter('let s = "x" + fib(300) + nosuch // a comment');
    await check();
    await open(page, "#script");
    await check();
    await open(page, "#transcript");
    await page.keyboard.type(">> 1\n=> 2");
    await page.getByRole("button", { name: "Replay" }).click();
    await expect(page.locator(".failed")).toBeVisible();
    await check();
    await open(page, "#games");
    await page.getByLabel("Mode", { exact: true }).selectOption("assist");
    await page.getByLabel("Your guess").focus();
    await page.keyboard.type("crane255\nso");
    await expect(page.locator("#rows li")).toHaveCount(1);
    await expect(page.locator("#analysis table")).toBeVisible();
    await check();
    await page.getByLabel("Game", { exact: true }).selectOption("mastermind");
    await expect(page.locator("#analysis h2")).toHaveText("1,296 secrets remain");
    await check();
  });
}
