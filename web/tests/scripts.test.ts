import { readdirSync } from "node:fs";
import { expect, type Page } from "@playwright/test";
import { download, open, ROOT, read, Terminal, test, upload } from "./page";

const editor = (page: Page) => page.getByRole("textbox", { name: "Script", exact: true });
const press = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();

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

test("a script survives a reload, and a link to another neither runs nor replaces it", async ({
  page,
  browser,
}) => {
  const sender = await browser.newPage();
  await open(sender, "#script");
  await press(sender, "New");
  await sender.keyboard.insertText('puts "é😀 " + 6 * 7');
  await press(sender, "Link");
  await expect(sender.getByLabel("Link to this script")).toBeVisible();
  const link = await sender.getByLabel("Link to this script").inputValue();

  await open(page, link);
  await expect(editor(page)).toHaveText('puts "é😀 " + 6 * 7');
  await expect(page.getByRole("status")).toContainText("will not run until you press Run");
  const terminal = new Terminal(page);
  await terminal.line.focus();
  await terminal.enter("1");
  expect(await terminal.text()).toBe(">> 1\n=> 1\n");
  await press(page, "Run");
  await expect(terminal.log).toHaveText("é😀 42");

  await editor(page).fill("puts 1");
  await page.reload();
  await expect(editor(page)).toHaveText("puts 1");
  await page.goto(link);
  await expect(editor(page)).toContainText("6 * 7");
  await page.getByLabel("Script to edit").selectOption({ label: "shared.rhai" });
  await expect(editor(page)).toHaveText("puts 1");
  await page.goto(link.slice(0, -4));
  await expect(page.getByRole("status")).toContainText("cut short or damaged");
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
  await expect(page.getByRole("status")).toContainText("must be UTF-8");
  await press(page, "New");
  await page.keyboard.insertText('import "tools" as tools; puts tools::greet()');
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
  expect(faults.filter((fault) => !/a browser|only the prompt and scripts/.test(fault))).toEqual([]);
  expect(await page.locator(".passed").count()).toBeGreaterThan(200);
});
