import { readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect } from "@playwright/test";
import axe from "axe-core";
import { open, openPrompt, ROOT, test } from "./page";

test("the page and its one engine are under 2.5 MB gzipped, without the word lists", () => {
  const paths = readdirSync(`${ROOT}/web/dist`, { recursive: true, encoding: "utf8" });
  const needed = paths.filter((path) => /\.(html|css|js|wasm)$/.test(path));
  const sizes = needed.map((path) => gzipSync(readFileSync(`${ROOT}/web/dist/${path}`)).length);
  const bytes = sizes.reduce((sum, size) => sum + size);
  console.log(`${bytes} bytes gzipped`);
  expect(needed.filter((path) => path.endsWith(".wasm"))).toHaveLength(1);
  expect(bytes).toBeLessThan(2_500_000);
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
    await page.keyboard.type("crane255\nso");
    await expect(page.locator("#rows li")).toHaveCount(1);
    await expect(page.locator("#analysis table")).toBeVisible();
    await check();
    await page.getByLabel("Game", { exact: true }).selectOption("mastermind");
    await expect(page.locator("#analysis h2")).toHaveText("1,296 secrets remain");
    await check();
  });
}
