// Playwright drives only a Firefox of its own making, so this test uses Puppeteer.

import { execSync } from "node:child_process";
import { expect } from "@playwright/test";
import puppeteer from "puppeteer-core";
import { RUNAWAY_QUEENS } from "./page";
import { test } from "./server";

test("Firefox runs the prompt, a stop and a game, and reloads with no network", async ({ site }) => {
  const executablePath =
    process.env.FIREFOX ?? execSync("command -v firefox-esr", { encoding: "utf8" }).trim();
  const browser = await puppeteer.launch({ browser: "firefox", executablePath });
  try {
    const page = await browser.newPage();
    // The page reloads itself once, and cannot be read meanwhile.
    // biome-ignore lint/performance/useDomNodeTextContent: only what is in sight must count
    const shown = () => page.evaluate(() => document.body.innerText).catch(() => "");
    const see = (text: string | RegExp) => expect.poll(shown).toMatch(text);
    await page.goto(site.url);
    await see("It works offline too.");
    expect(await page.evaluate(() => crossOriginIsolated)).toBe(true);
    // A key that is typed before the window and the entry line have the focus is lost.
    await page.bringToFront();
    await page.waitForFunction(() => document.hasFocus() && document.activeElement?.matches(".cm-content"));
    await page.keyboard.type("n = fib(100)\nputs n - n; loop {}\n");
    await see(/^0$/m);
    await page.keyboard.down("Control");
    await page.keyboard.press("c");
    await page.keyboard.up("Control");
    await see("error: interrupted");
    await page.keyboard.type(`${RUNAWAY_QUEENS}\nqueens(0)\nn + 1\n`);
    await see("=> 354224848179261915076");
    expect(await shown()).toContain("a browser allows 500 levels");
    expect(await shown()).not.toContain("start again");
    site.cut = /./;
    await page.reload();
    await page.click("nav a[href='#games']");
    await see("Guess 1 of 6");
    await page.keyboard.type("fuzzy\n");
    await see(/Guess 2 of 6|Found in 1/);
  } finally {
    await browser.close();
  }
});
