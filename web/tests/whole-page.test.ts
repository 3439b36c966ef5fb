import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect } from "@playwright/test";
import axe from "axe-core";
import { open, openPrompt, ROOT, test } from "./page";

test("under 1.5 MB gzipped is loaded before the first result, and the rest when it is needed", async ({
  page,
}) => {
  const loaded = new Set(["isolate.js", "icon.svg"]);
  page.on("response", (response) => {
    if (response.ok()) loaded.add(response.url().split("/some/folder/")[1] || "index.html");
  });
  const named = (pattern: RegExp) => [...loaded].filter((name) => pattern.test(name));
  const terminal = await openPrompt(page);
  await terminal.send("kept = gets()");
  await expect(terminal.root).toHaveAttribute("data-state", "asking");
  const sizes = [...loaded].map((name) => gzipSync(readFileSync(`${ROOT}/web/dist/${name}`)).length);
  const bytes = sizes.reduce((sum, size) => sum + size);
  console.log(`${bytes} bytes gzipped`);
  expect(bytes).toBeLessThan(1_500_000);
  expect([/wasm$/, /worker/, /txt$/].map((pattern) => named(pattern).length)).toEqual([1, 1, 0]);

  const firstWorker = page.workers()[0];
  const kept = await terminal.enter("an answer");
  await expect.poll(async () => (await terminal.enter("1")) && page.workers()[0] === firstWorker).toBe(false);
  expect(await terminal.enter("kept")).toBe(kept);
  expect(await terminal.enter('Game("wordle", #{ length: 6 }).secrets().len() > 1000')).toBe("=> true");
  expect([named(/wasm$/).length, named(/txt$/)]).toEqual([2, [expect.stringContaining("/6-")]]);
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
