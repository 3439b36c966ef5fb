import { expect } from "@playwright/test";
import { choose, message, open, openPrompt, press, Terminal } from "./page";
import { test } from "./server";

const CRASH = "{ let a = []; for i in 0..200000 { a = [take(a)] } }";
const SIX_LETTERS = 'Game("wordle", #{ length: 6 }).secrets()[0]';

test("the prompt takes entries before the engine has come, and then runs them", async ({ page, site }) => {
  const { promise, resolve } = withResolvers();
  site.held = { paths: /wasm$/, until: promise };
  const terminal = await openPrompt(page, site.url);
  await page.keyboard.type("x = fib(20)\nx + 1\nx *");
  await expect(terminal.root).toContainText(">> x + 1\nThis will run once the engine has loaded.");
  resolve();
  await expect(terminal.log).toHaveText(">> x = fib(20)\n=> 6765\n>> x + 1\n=> 6766\n");
  await expect(terminal.line).toHaveText("x *");
});

test("after one visit all of it works with no network, and it can be installed", async ({ page, site }) => {
  const terminal = await openPrompt(page, site.url);
  await terminal.enter("x = fib(20)");
  await expect(page.getByText("It works offline too.")).toBeVisible();
  const devtools = await page.context().newCDPSession(page);
  const { installabilityErrors } = await devtools.send("Page.getInstallabilityErrors");
  expect(installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito")).toEqual([]);
  site.cut = /./;
  await terminal.enter(CRASH);
  expect(await terminal.enter("x + 1")).toBe("=> 6766");
  await page.reload();
  await expect(terminal.line).toBeFocused();
  expect(await terminal.enter(SIX_LETTERS)).toBe('=> "abacus"');
  expect(await page.evaluate(() => crossOriginIsolated)).toBe(true);
  await page.getByRole("link", { name: "Games" }).click();
  // The tab changes a moment after the click, and takes no keys before that.
  await expect(message(page)).toBeVisible();
  await page.keyboard.type("crane\n");
  await expect(message(page)).toContainText(/Guess 2 of 6|Found in 1/);
});

test("an open tab outlives a new deploy, whose files then replace its own", async ({
  page,
  site,
  context,
}) => {
  const terminal = await openPrompt(page, site.url);
  await terminal.enter("x = 41");
  await expect(page.getByText("It works offline too.")).toBeVisible();
  site.deploy();
  const newer = await context.newPage();
  await open(newer, site.url);
  await expect(newer).toHaveTitle("next guesswork");
  await expect(newer.getByText("It works offline too.")).toBeVisible();
  await page.bringToFront();
  await terminal.enter(CRASH);
  expect(await terminal.enter(`[x + 1, ${SIX_LETTERS}]`)).toBe('=> [42, "abacus"]');
  await page.close();
  await newer.reload();
  await expect.poll(() => newer.evaluate(async () => (await caches.keys()).length)).toBe(1);
  site.cut = /./;
  await newer.reload();
  await expect(newer).toHaveTitle("next guesswork");
  await expect(new Terminal(newer).line).toBeFocused();
  expect(await new Terminal(newer).enter("fib(10)")).toBe("=> 55");
});

test.describe("with no service worker", () => {
  test.use({ serviceWorkers: "block" });

  test("words that do not come are reported, and no move goes to another game", async ({ page, site }) => {
    await choose(page, "wordle", "daily", site.url);
    await page.keyboard.type("crane\n");
    await expect(page.locator("#rows li")).toHaveCount(1);
    site.cut = /txt$/;
    await page.getByLabel("Length").selectOption("6");
    await expect(page.locator("#grid")).toContainText("6.txt could not be loaded");
    await page.keyboard.type("slate\n");
    site.cut = null;
    await press(page, "Try again");
    await expect(page.locator("#game-description")).toContainText("6 letters");
    await page.getByLabel("Length").selectOption("5");
    await expect(page.locator("#rows li")).toHaveText([/^crane: /]);
  });

  test("an engine that did not come is fetched again", async ({ page, site }) => {
    site.cut = /wasm$/;
    const terminal = await openPrompt(page, site.url);
    await page.keyboard.type("6 * 7\n");
    await expect(terminal.root).toContainText("The engine could not be loaded");
    site.cut = null;
    await page.keyboard.press("Enter");
    await expect(terminal.log).toHaveText(">> 6 * 7\n=> 42\n");
  });
});

function withResolvers(): { promise: Promise<void>; resolve(): void } {
  let resolve = () => {};
  const promise = new Promise<void>((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}
