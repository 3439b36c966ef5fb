import { readdirSync } from "node:fs";
import { expect, type Page } from "@playwright/test";
import { answerDialog, download, open, openPrompt, press, ROOT, read, Terminal, test, upload } from "./page";

const editor = (page: Page) => page.getByRole("textbox", { name: "Script", exact: true });
const names = (page: Page) => page.locator('#scripts optgroup[label="Your scripts"] option');
const goTo = (page: Page, name: string) => page.getByRole("link", { name, exact: true }).click();

async function write(page: Page, name: string, text: string): Promise<void> {
  void answerDialog(page, name);
  await press(page, "New");
  await page.keyboard.insertText(text);
}

async function add(page: Page, name: string, text: string): Promise<void> {
  await upload(page, name, Buffer.from(text));
  await expect(page.getByLabel("Script to edit")).toHaveValue(name);
}

async function replay(page: Page, log: string): Promise<void> {
  await page.getByLabel("Log", { exact: true }).fill(log);
  await press(page, "Replay");
  await expect(page.locator("#verdicts h2")).toBeVisible({ timeout: 100_000 });
}

test("every starter runs, and a course's driver is played to its end", async ({ page }) => {
  await open(page, "#script");
  const [terminal, menu] = [new Terminal(page), page.getByLabel("Script to edit")];
  for (const label of await menu.locator("option").allTextContents()) {
    await menu.selectOption({ label });
    await press(page, "Run");
    await terminal.settle();
    expect(await terminal.root.locator(".screen").textContent(), label).toMatch(/\w/);
    await expect(terminal.log.locator(".error")).toHaveCount(0);
  }
  await menu.selectOption({ label: "numbergame.rhai" });
  await press(page, "Run");
  await terminal.settle();
  await terminal.send("y\n4\n4097\n1234\n4097");
  await expect(terminal.log).toContainText("Dammit!");
  await terminal.settle();
  expect(await terminal.enter("digits")).toBe("=> 4");
});

test("a link brings its script and its imports, and neither runs nor replaces anything", async ({
  page,
  browser,
}) => {
  const sender = await browser.newPage();
  await open(sender, "#script");
  await write(sender, "private", "puts 0");
  await write(sender, "name.txt", "é😀");
  await write(sender, "hw9", 'fn answer() { read_lines("name.txt")[0] + " " + 6 * 7 }');
  await write(sender, "driver", 'import "./hw9"; puts answer()');
  await press(sender, "Link");
  await expect(sender.locator("#status")).toContainText("It holds driver.rhai, hw9.rhai, name.txt.");
  const link = await sender.getByLabel("Link to this script").inputValue();

  await open(page, "#script");
  await write(page, "hw9", 'fn answer() { "mine" }');
  await page.goto(link);
  await expect(page.locator("#status")).toContainText("will not run until you press Run");
  const terminal = new Terminal(page);
  expect(await terminal.text()).toBe("");
  await press(page, "Run");
  await expect(terminal.log).toHaveText("é😀 42");
  await page.reload();
  await expect(names(page)).toHaveText([
    "hw9.rhai",
    "shared/driver.rhai",
    "shared/hw9.rhai",
    "shared/name.txt",
  ]);
  await page.getByLabel("Script to edit").selectOption("hw9.rhai");
  await expect(editor(page)).toHaveText('fn answer() { "mine" }');
  await page.goto(link.slice(0, -4));
  await expect(page.locator("#status")).toContainText("cut short or damaged");
});

test("a file is renamed, read from both prompts as it is now, and found from an error", async ({ page }) => {
  await open(page, "#script");
  await write(page, "draft", "fn n() { 1 }\nfn broken() {\n  nosuch(2)\n}");
  void answerDialog(page, "hw9");
  await press(page, "Rename");
  await expect(names(page)).toHaveText(["hw9.rhai"]);
  const terminal = new Terminal(page);
  await terminal.line.click();
  expect(await terminal.enter('import "hw9"; n()')).toBe("=> 1");
  await editor(page).click();
  await page.keyboard.press("Control+Home");
  await page.keyboard.insertText("fn m() { 2 } ");
  await terminal.line.click();
  expect(await terminal.enter('import "hw9"; m()')).toBe("=> 2");
  await page.getByLabel("Script to edit").selectOption({ label: "tour.rhai" });

  await goTo(page, "Prompt");
  await expect(terminal.line).toBeFocused();
  await terminal.enter(":load hw9.rhai");
  expect(await terminal.enter("m() + read_lines(`hw9.rhai`).len()")).toBe("=> 6");
  await terminal.enter("broken()");
  await goTo(page, "hw9.rhai:3:3");
  await expect(editor(page)).toBeFocused();
  await page.keyboard.insertText("here_");
  await expect(editor(page)).toContainText("here_nosuch(2)");
  for (let count = 0; count < 2; count += 1) await page.keyboard.press("Control+z");
  await expect(editor(page)).toHaveText(/^fn n\(\).* {2}nosuch/);
});

test("Ctrl-C stops a script that was run from the editor", async ({ page }) => {
  await open(page, "#script");
  await write(page, "loop", 'puts "begun"; loop {}');
  await page.keyboard.press("Control+Enter");
  await expect(new Terminal(page).log).toHaveText("begun");
  await page.keyboard.press("Control+c");
  await expect(new Terminal(page).log).toContainText("error: interrupted");
});

test("two tabs follow each other, and a newer file replaces one only when asked", async ({
  page,
  context,
}) => {
  await open(page, "#script");
  await write(page, "hw9", "puts 1");
  const other = await context.newPage();
  await open(other, "#script");
  await other.keyboard.press("Control+End");
  await other.keyboard.type("2");
  await expect(editor(page)).toHaveText("puts 12");
  await page.keyboard.press("Control+End");
  await page.keyboard.type("3");
  await expect(editor(other)).toHaveText("puts 123");

  const asked = answerDialog(page, true);
  await upload(page, "hw9.rhai", Buffer.from("puts 4"));
  expect(await asked).toContain("Replace your hw9.rhai");
  await expect(editor(other)).toHaveText("puts 4");
  page.once("dialog", (dialog) => {
    void answerDialog(page, "other");
    void dialog.dismiss();
  });
  await upload(page, "hw9.rhai", Buffer.from("puts 5"));
  await expect(names(other)).toHaveText(["hw9.rhai", "other.rhai"]);
  await expect(editor(other)).toHaveText("puts 4");
  void answerDialog(other, true);
  await press(other, "Remove");
  await expect(names(page)).toHaveText(["other.rhai"]);
});

test("only the file for which there is no room is refused", async ({ page }) => {
  await open(page, "#script");
  await write(page, "small", "puts 1");
  await upload(page, "large.txt", Buffer.from("a line\n".repeat(1_000_000)));
  await expect(page.locator("#status")).toContainText("no room for large.txt");
  await editor(page).click();
  await page.keyboard.type("2");
  await page.reload();
  await expect(names(page)).toHaveText(["small.rhai"]);
  await expect(editor(page)).toHaveText("puts 12");

  await page.evaluate(() => {
    for (let size = 1 << 22, key = 0; size >= 1; key += 1) {
      try {
        localStorage.setItem(String(key), "x".repeat(size));
      } catch {
        size >>= 1;
      }
    }
  });
  await page.keyboard.press("Control+End");
  await page.keyboard.insertText(" + 100000000000");
  await expect(page.locator("#status")).toContainText("storage is full");
  await press(page, "Run");
  await expect(new Terminal(page).log).toHaveText("100000000012");
});

test("a student holds their own script to a handout's log, as printed", async ({ page }) => {
  const printed = (name: string, command: string) =>
    `${read(`tests/transcripts/${name}.transcript`).replace(/.*/, `attu1% ${command}`)}attu1%\n`;
  const verdicts = page.locator("#verdicts");
  await open(page, "#script");
  for (const name of ["bagels.rhai", "jotto2.rhai", "hw9.rhai"])
    await add(page, name, read(`scripts/homework/${name}`));
  await goTo(page, "Transcript");
  await page.keyboard.insertText(printed("bagels", "ruby bagels.rb"));
  await press(page, "Replay");
  await expect(verdicts).toContainText("choose the script to hold to it");
  await page.getByLabel("Script to test").selectOption("bagels.rhai");
  await press(page, "Replay");
  await expect(verdicts).toContainText("✓ Passed, from line 1: your bagels.rhai");

  await page.getByLabel("Script to test").selectOption("jotto2.rhai");
  await replay(page, printed("jotto2-found", "ruby jotto2.rb") + printed("jotto2-lies", "ruby jotto2.rb"));
  await expect(verdicts).toContainText("2 passed, 0 failed");
  const opening = "Welcome to Jotto. I'll try to guess your 5-letter word.\n";
  await replay(page, `${opening}I guess NAMES\nAm I right? y\nI got it right in 1 guess(es)\n`);
  await page.getByLabel("Picks").fill("names");
  await press(page, "Replay");
  await expect(verdicts).toContainText("1 passed, 0 failed");

  await goTo(page, "Script");
  await editor(page).fill(read("scripts/homework/hw9.rhai").replaceAll("next_pick() ?? ", ""));
  await goTo(page, "Transcript");
  await expect(verdicts).toBeEmpty();
  await page.getByLabel("Picks").clear();
  await page.getByLabel("A course's log").selectOption("bagels.transcript");
  await page.getByLabel("Script to test").selectOption("bagels.rhai");
  await press(page, "Replay");
  await expect(verdicts).toContainText(/Failed.*your bagels.rhai.*takes one with next_pick/s);
  await page.getByLabel("Script to test").selectOption("");
  await press(page, "Replay");
  await expect(verdicts).toContainText(/Passed.*the built-in scripts\/bagels.rhai, not a script of yours/);

  await page.getByLabel("Log", { exact: true }).press("x");
  await page.getByLabel("A course's log").selectOption("");
  await expect(page.getByLabel("Log", { exact: true })).toHaveValue(/I guess NAMES/);
});

test("the storage of the first page opens whole", async ({ page }) => {
  await page.clock.setFixedTime(new Date(2025, 2, 14, 12));
  const stored: Record<string, string> = JSON.parse(read("tests/released/fac6ba9/page-storage.json"));
  await page.goto("licences.txt");
  await page.evaluate((items) => Object.assign(localStorage, items), stored);
  const terminal = await openPrompt(page);
  await expect(terminal.line).toHaveText("fi");
  await page.keyboard.press("ArrowUp");
  await expect(terminal.line).toHaveText("fib(10)");
  await goTo(page, "Script");
  await expect(names(page)).toHaveText(["script.rhai", "tools.rhai"]);
  await press(page, "Run");
  await expect(terminal.log).toHaveText("42");
  await goTo(page, "Transcript");
  await expect(page.getByLabel("Log", { exact: true })).toHaveValue(">> 1\n=> 1");
  await goTo(page, "Games");
  await expect(page.locator("#rows li")).toHaveText([/^red red green blue: /]);
  await page.getByLabel("Game", { exact: true }).selectOption("wordle");
  await page.getByLabel("Mode", { exact: true }).selectOption("daily");
  await page.keyboard.type("bacon\n");
  await expect(page.locator("#analysis")).toContainText("Played 2, won 2. Streak 2, longest 2.");
});

test("a link from the first release of the page opens", async ({ page }) => {
  await open(
    page,
    "#script=eJwtiEEKgzAQAO95xZBTAlLas1R_4BdKWw0EajYk66n69wbpZZiZz6Ik7uQia1Znp219LWXEdtgkjXvdqReVR3Segav_e2-CFGZiIjzfKqW65PkaiKHtgdsZkDetzH3zwxzmB2cJH9A",
  );
  await expect(editor(page)).toContainText("for d in factors(n) {");
});

test("a file from Windows is opened, imported and saved", async ({ page }) => {
  await open(page, "#script");
  await upload(page, "tools.rhai", Buffer.from('\ufefffn greet() {\r\n  "héllo"\r\n}\r\n', "utf16le"));
  await expect(editor(page)).toContainText("héllo");
  expect(read(await download(page, "Save"))).toBe('fn greet() {\n  "héllo"\n}\n');
  await upload(page, "old.rhai", Buffer.from('"héllo"', "latin1"));
  await expect(page.locator("#status")).toContainText("must be UTF-8");
  await write(page, "driver", 'import "tools" as tools; puts tools::greet()');
  await page.keyboard.press("Control+Enter");
  await expect(new Terminal(page).log).toHaveText("héllo");
});

test("the courses' logs replay, and a changed one fails at its line", async ({ page }) => {
  await open(page, "#transcript");
  const names = readdirSync(`${ROOT}/tests/transcripts`).filter((name) => name.endsWith(".transcript"));
  await replay(page, names.map((name) => read(`tests/transcripts/${name}`)).join("\n"));
  await expect(page.locator("#verdicts h2")).toHaveText(`${names.length} passed, 0 failed`);
  await replay(page, ">> fib(10)\n=> 55\n>> fib(11)\n=> 88\n");
  await expect(page.locator("#verdicts pre")).toContainText(
    /line 4: the output differs\s+- => 88\s+\+ => 89/,
  );
  await replay(
    page,
    "$ guesswork\n>> loop {}\n«^C after 0.1 s»\nerror: interrupted\n$ guesswork -e 'loop {}'\n",
  );
  await expect(page.locator("#verdicts")).toContainText(/Passed.*Failed.*time limit of 10 s/);
});

test("the manual's examples, Ruby's values and the released seeds come out as in the command", async ({
  page,
}) => {
  await open(page, "#transcript");
  const pages = readdirSync(`${ROOT}/docs`, { recursive: true, encoding: "utf8" }).filter((it) =>
    it.endsWith(".md"),
  );
  const blocks = pages.flatMap((name) => [...read(`docs/${name}`).matchAll(/^```console\n(.*?)^```/gms)]);
  const logs = ["ruby/values", "released/0ed3c70/seeds"].map((name) => read(`tests/${name}.transcript`));
  const runs = [...blocks.map(([, block = ""]) => block), ...logs].flatMap((log) => log.split(/^(?=\$ )/m));
  const needsTheCommand = /\b(spawn|talk|submission|numbers_in|words_in|count_jots|contradiction)\b/;
  await replay(
    page,
    runs.filter((run) => run.startsWith("$ guesswork") && !needsTheCommand.test(run)).join(""),
  );
  const faults = await page.locator("#verdicts pre").allTextContents();
  expect(
    faults.filter((fault) => !/a browser|among your scripts|only the prompt and scripts/.test(fault)),
  ).toEqual([]);
  expect(await page.locator(".passed").count()).toBeGreaterThan(200);
});

test("the editor marks mistakes as they are typed, also those that only an import shows", async ({
  page,
}) => {
  await open(page, "#script");
  await add(page, "lib.rhai", "fn double(n) { 2 * n }");
  await write(page, "main.rhai", 'import "lib" as lib;\nputs "😀" + lib::doubel(2);');
  const marked = page.locator(".cm-lintRange-error");
  await expect(marked).toHaveText("doubel");
  await marked.hover();
  await expect(page.locator(".cm-diagnostic")).toContainText("did you mean `lib::double`?");
  await editor(page).fill('import "lib" as lib;\nputs lib::double(2);');
  await expect(marked).toHaveCount(0);
});

test("a plot is a picture, and a breakpoint asks for entries", async ({ page }) => {
  await open(page, "#script");
  await write(
    page,
    "main.rhai",
    'let n = 1; plot([1, 4, 9], #{title: "<b>squares"}); breakpoint(); puts n * 2;',
  );
  await press(page, "Run");
  const terminal = new Terminal(page);
  const picture = terminal.log.getByRole("img", { name: "<b>squares" });
  await expect
    .poll(() => picture.evaluate((image: HTMLImageElement) => image.naturalWidth))
    .toBeGreaterThan(500);
  await terminal.settle();
  await terminal.send("n = 21;");
  await terminal.settle();
  await terminal.send(":continue");
  await expect(terminal.log).toContainText("42");
});
