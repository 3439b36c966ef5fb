import { expect } from "@playwright/test";
import { download, guesswork, openPrompt, press, RUNAWAY_QUEENS, read, test } from "./page";

test("the handout's log comes out when it is typed in", async ({ page }) => {
  const terminal = await openPrompt(page);
  const log = read("tests/transcripts/irb.transcript").replace("$ guesswork\n", "");
  for (const [, typed = ""] of log.matchAll(/^(?:>> |3 char string\? )(.*)$/gm)) {
    await page.keyboard.type(typed);
    await page.keyboard.press("Enter");
    await terminal.settle();
  }
  expect((await terminal.text()).replace(/^\/\/ .*\n/gm, "")).toBe(log);
  expect(await page.evaluate(() => crossOriginIsolated)).toBe(true);
});

test("every example works, even while a game asks", async ({ page }) => {
  const terminal = await openPrompt(page);
  for (const example of await page.locator("#examples button").all()) {
    await example.click();
    await expect(terminal.log).toContainText(`>> ${await example.textContent()}`);
    await terminal.settle();
  }
  expect((await terminal.text()).match(/^error.*/gm)).toEqual(["error: interrupted"]);
  await expect(terminal.log).toContainText("=> 280571172992510140037611932413038677189525");
  await expect(terminal.log).toContainText("=> Factors[1, 193707721, 761838257287, 147573952589676412927]");
});

test("an entry takes several lines, and a paste several entries", async ({ page }) => {
  const terminal = await openPrompt(page);
  await page.keyboard.type("fn twice(n) {\n2 * n\n}\ntwice(21)\n");
  await expect(terminal.log).toContainText("=> 42");
  expect(await terminal.text()).toContain(">> fn twice(n) {\n..   2 * n\n.. }\n");
  await terminal.enter(">> a = gets()\nyes\n=> 0\n>> [a]\n..   .len()");
  expect(await terminal.text()).toMatch(/yes\n=> "yes.*"\n>> \[a\]\n\.\. {3}\.len\(\)\n=> 1\n$/);
});

test("code is completed and coloured, and a mistake is explained", async ({ page }) => {
  const terminal = await openPrompt(page);
  await terminal.enter('let eclair_count = "é😀"');
  await page.keyboard.type('"😀".len() + factor');
  await page.keyboard.press("Tab");
  await expect(page.getByRole("option", { name: "factors", exact: true })).toBeVisible();
  await page.keyboard.press("Control+c");
  await page.keyboard.type('"😀" + eclair_');
  await page.keyboard.press("Tab");
  await expect(terminal.line).toHaveText('"😀" + eclair_count');
  await expect(terminal.line.locator(".text")).toHaveText('"😀"');
  await page.keyboard.press("Control+c");
  await page.keyboard.type("fib(");
  await expect(page.locator(".signature:visible")).toContainText("fib(n");
  await page.keyboard.press("Control+c");
  expect(await terminal.enter("fibb(10)")).toContain("did you mean");
  await terminal.enter("eclair_count.reverse");
  await expect(terminal.line).toHaveText("eclair_count.reversed()");
  expect(await terminal.enter(":help fib")).toContain("Fibonacci");
});

test("history and the unfinished line survive a reload", async ({ page }) => {
  const terminal = await openPrompt(page);
  await terminal.enter("fib(10)");
  await terminal.enter("[1,\n2]");
  await page.keyboard.type("f");
  await page.reload();
  await expect(terminal.line).toHaveText("f");
  await page.keyboard.type("i");
  await page.waitForTimeout(1000);
  await page.keyboard.press("ArrowUp");
  await expect(terminal.line).toHaveText("fib(10)");
  await page.keyboard.press("Control+c");
  await page.keyboard.press("ArrowUp");
  await expect(terminal.line).toHaveText("[1,2]");
});

test("what a script prints stays text, and what a browser lacks is named", async ({ page }) => {
  const terminal = await openPrompt(page);
  const markup = "<img src=x onerror=alert(1)><b>bold</b>";
  expect(await terminal.enter(`puts "${markup}";`)).toBe(markup);
  await expect(terminal.log.locator("img, b")).toHaveCount(0);
  expect(await terminal.enter('spawn("ls")')).toContain("a browser cannot run other programs");
  for (const [entry, reason] of Object.entries({
    'read_file("a")': "no such file among your scripts",
    ":load a": "no such file among your scripts",
    'import "a"': "module not found: a",
    'write_file("a", "")': "a browser cannot write files",
    ":save a": "a browser cannot write files",
  })) {
    expect(await terminal.enter(entry)).toMatch(new RegExp(`^error: .*${reason}`));
  }
  expect(await terminal.enter(":help")).not.toMatch(/:save|:edit/);
});

test("runaway work is stopped in place", async ({ page }) => {
  const terminal = await openPrompt(page);
  await terminal.enter("n = 0");
  const runaways = ["loop { n += 1 }", "sleep(1000)", "(1..10 ** 15).sum(|i| i)", 'solve(Game("jotto"))'];
  for (const [turn, entry] of runaways.entries()) {
    await terminal.send(entry);
    await expect(terminal.log).toContainText(`>> ${entry}`);
    await page.waitForTimeout(300);
    if (turn === 1) await page.getByRole("heading", { name: "guesswork" }).click();
    if (turn < 2) await page.keyboard.press("Control+c");
    else await page.getByRole("button", { name: "Stop" }).click();
    await terminal.settle();
    expect(await terminal.text()).toContain(`>> ${entry}\nerror: interrupted\n`);
    if (turn === 1) await terminal.line.click();
    if (turn < 3) expect(await terminal.enter("n > 0")).toBe("=> true");
  }
});

test("a flood of output leaves a short log, and can be stopped", async ({ page }) => {
  const terminal = await openPrompt(page);
  await terminal.send("for i in 0..10 ** 12 { puts i }");
  await expect(terminal.log).toContainText("output is left out here");
  await page.keyboard.press("Control+c");
  await terminal.settle();
  expect((await terminal.text()).length).toBeLessThan(400_000);
  await terminal.send("6 * 7");
  await expect(terminal.log).toContainText("=> 42");
});

test("runaway recursion and memory are ordinary errors", async ({ page }) => {
  const terminal = await openPrompt(page);
  await terminal.enter("fn down(n) { if n == 0 { 0 } else { 1 + down(n - 1) } }");
  expect(await terminal.enter("down(490)")).toBe("=> 490");
  const memo = "memoize(|self, n| if n < 2 { n } else { self.call(n - 1) + self.call(n - 2) }).call(100)";
  expect(await terminal.enter(memo)).toBe("=> 354224848179261915075");
  const recursions = [
    "down(-1)",
    `${RUNAWAY_QUEENS} queens(0)`,
    `fn wide(n) { ${"if n >= 0 { for i in 0..1 { ".repeat(12)}wide(n + 1); eval("1")${" } }".repeat(12)} } wide(0)`,
    `fn sum(n) { ${"1 + (".repeat(40)}sum(n + 1)${")".repeat(40)} } sum(0)`,
    "fn a(n) { [n].map(|x| a(x + 1)) } a(0)",
    'fn b(n) { eval("1"); b(n + 1) + 1 } b(0)',
    "fn c(n) { [1, 2].sort_by(|x| c(n)) } c(0)",
    "fn d() { for i in 0..1 { try { [this].each(|x| x.d()) } catch (e) { throw e } } } 1.d()",
  ];
  for (const entry of recursions)
    expect(await terminal.enter(entry)).toContain("a browser allows 500 levels");
  expect(await terminal.enter('{ let s = "ab"; loop { s += s } }')).toContain("512 MiB in a browser");
  expect(await terminal.text()).not.toContain("start again");
});

const CRASH = "{ let a = []; for i in 0..200000 { a = [take(a)] } }";

test("after a crash of the engine, each variable has the value that was shown", async ({ page }) => {
  const terminal = await openPrompt(page);
  await terminal.enter("n = 0");
  await terminal.send("loop { n += 1 }");
  await page.waitForTimeout(500);
  await page.keyboard.press("Control+c");
  await terminal.settle();
  await terminal.enter("m = n * 2; drawn = rand(10 ** 9); start = timestamp(); took = start.elapsed");
  const shown = await terminal.enter("[n, m, drawn, took]");
  expect(shown).toMatch(/^=> \[[1-9]/);
  expect(await terminal.enter(`size = 8\nm = 0; ${CRASH}\nsize = 9`)).toContain(
    "as they were before this ran",
  );
  expect(await terminal.enter("[n, m, drawn, took]")).toBe(shown);
  expect(await terminal.enter("[size, type_of(start.elapsed), rand(1)]")).toBe('=> [8, "f64", 0]');
});

test("a session that is too large to keep names what it loses", async ({ page }) => {
  const terminal = await openPrompt(page);
  await terminal.enter('fn twice(n) { 2 * n } big = "x" * 90_000_000; b = big + "1"; c = big + "2";');
  expect(await terminal.enter(CRASH)).toContain("Lost: b, big, c, twice.");
  expect(await terminal.enter("big")).toMatch(/^error/);
});

test("a saved transcript holds what the screen showed, and names what it leaves out", async ({ page }) => {
  const terminal = await openPrompt(page);
  const long = await terminal.enter("fib(20000)");
  const leftOut = ["ln(3)", 'home = env("HOME")', "home"];
  for (const entry of [...leftOut, "1.5 * 2", "exit", "6 * 7"]) await terminal.enter(entry);
  const saved = await download(page, "Save as transcript");
  expect(guesswork(["test", saved])).toBe("2 passed, 0 failed\n");
  const listed = leftOut.map((entry) => `  - ${entry}\n`).join("");
  expect(read(saved).replace(/ --seed .*/g, "")).toBe(
    `Left out, since the command would not show the same:\n${listed}\n` +
      `$ guesswork\n>> «fib(20000)»\n${long}\n>> «1.5 * 2»\n=> 3.0\n>> «exit»\n\n` +
      "$ guesswork\n>> «6 * 7»\n=> 42\n",
  );
  await expect(page.locator("#status")).toContainText("- ln(3)");
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 320, height: 568 }, hasTouch: true, isMobile: true });

  test("entries are run, recalled and dropped by touch alone", async ({ page }) => {
    const terminal = await openPrompt(page);
    for (const example of await page.locator("#examples button").all())
      await expect(example).toBeInViewport({ ratio: 1 });
    await terminal.enter("s = 2");
    await page.keyboard.type("1 + s");
    await page.waitForTimeout(500);
    await page.getByRole("button", { name: "Enter" }).tap();
    await expect(terminal.log).toContainText(">> 1 + s\n=> 3");
    await page.getByRole("button", { name: "Earlier entry" }).tap();
    await expect(terminal.line).toHaveText("1 + s");
    await press(page, "Stop");
    await expect(terminal.line).toHaveText("");
  });
});

for (const serviceWorkers of ["allow", "block"] as const) {
  test.describe(`where service workers are set to ${serviceWorkers}`, () => {
    test.use({ serviceWorkers });

    test("a game reads in place, a stop keeps the session, and the command passes it", async ({ page }) => {
      const terminal = await openPrompt(page);
      expect(await page.evaluate(() => crossOriginIsolated)).toBe(serviceWorkers === "allow");
      await terminal.enter("game = Bagels(); game.play()");
      await expect(page.locator(".question:visible")).toHaveText("How many digits? ");
      await terminal.enter("1");
      for (let digit = 1; (await terminal.root.getAttribute("data-state")) === "asking"; digit += 1) {
        await terminal.enter(String(digit));
      }
      expect((await terminal.text()).match(/How many digits\? 1\n/g)).toHaveLength(1);
      await terminal.enter("game.play()");
      await page.keyboard.press("Control+c");
      await terminal.settle();
      await terminal.send("loop {}");
      await expect(terminal.log).toContainText(">> loop {}");
      await page.keyboard.press("Control+c");
      await terminal.settle();
      for (const entry of [":help", 'spawn("ls")', ":time fib(10 ** 5)", "nosuch", "rand(10 ** 9)"]) {
        await terminal.enter(entry);
      }
      const stats = await terminal.enter("game.stats();");
      expect(stats).toMatch(/1/);

      const saved = await download(page, "Save as transcript");
      expect(guesswork(["test", saved])).toBe("1 passed, 0 failed\n");
      expect(read(saved)).toContain(`>> «game.stats();»\n${stats}`);
    });
  });
}
