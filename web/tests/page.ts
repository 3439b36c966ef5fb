// What the tests do with the page and with the command.

import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { test as base, expect, type Locator, type Page } from "@playwright/test";

export const ROOT = resolve(import.meta.dirname, "../..");

/** Its frames are large, so it fills a browser's stack long before the limit on calls. */
export const RUNAWAY_QUEENS =
  "fn queens(row) { let t = 0; for i in 0..8 { for j in 0..8 { if i != j { t += queens(row + 1); } } } t }";

/** Fails on an uncaught error, and on a request to anywhere else. */
export const test = base.extend({
  page: async ({ page, baseURL }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("request", (request) => request.url().startsWith(baseURL ?? "") || faults.push(request.url()));
    await use(page);
    expect(faults).toEqual([]);
  },
});

export function read(path: string): string {
  return readFileSync(resolve(ROOT, path), "utf8");
}

/** What it prints. */
export function guesswork(words: string[], input = "", profile = "debug"): string {
  const program = process.env.GUESSWORK ?? resolve(ROOT, "target", profile, "guesswork");
  const env = { ...process.env, XDG_DATA_HOME: test.info().outputPath("data") };
  const { error, stdout, stderr } = spawnSync(program, words, { cwd: ROOT, input, env, encoding: "utf8" });
  if (error) throw error;
  return stdout + stderr;
}

export async function open(page: Page, address = "./"): Promise<void> {
  await page.goto(address);
  await expect(page.locator("section:visible")).toHaveCount(1);
}

export function press(page: Page, name: string): Promise<void> {
  return page.getByRole("button", { name, exact: true }).click();
}

/** Answers the next dialog: with a text, with yes, or with no. Gives its question. */
export function answerDialog(page: Page, answer: string | boolean): Promise<string> {
  return new Promise((resolve) => {
    page.once("dialog", async (dialog) => {
      await (answer === false ? dialog.dismiss() : dialog.accept(answer === true ? undefined : answer));
      resolve(dialog.message());
    });
  });
}

export function message(page: Page): Locator {
  return page.locator("#game-message");
}

/** It leaves the focus in the menu, as a person's click does. */
export async function choose(page: Page, game: string, mode: string, site = ""): Promise<void> {
  await open(page, `${site}#games`);
  for (const [label, option] of Object.entries({ Game: game, Mode: mode })) {
    const menu = page.getByLabel(label, { exact: true });
    await menu.focus();
    await menu.selectOption(option);
  }
}

export async function download(page: Page, buttonName: string): Promise<string> {
  const started = page.waitForEvent("download");
  await page.getByRole("button", { name: buttonName, exact: true }).click();
  const file = await started;
  const path = test.info().outputPath(file.suggestedFilename());
  await file.saveAs(path);
  return path;
}

export async function upload(page: Page, name: string, buffer: Buffer): Promise<void> {
  const chooser = page.waitForEvent("filechooser");
  await page.getByRole("button", { name: "Open", exact: true }).click();
  await (await chooser).setFiles({ name, mimeType: "text/plain", buffer });
}

/** The one that is in sight. */
export class Terminal {
  readonly root: Locator;
  readonly log: Locator;
  readonly line: Locator;

  constructor(private readonly page: Page) {
    this.root = page.locator(".terminal:visible");
    this.log = this.root.getByRole("log", { includeHidden: true });
    this.line = this.root.locator(".cm-content");
  }

  /** Without waiting for what comes of it. */
  async send(text: string): Promise<void> {
    await this.page.keyboard.insertText(text);
    await this.page.keyboard.press("Enter");
  }

  /** Gives what it adds to the log, after its own lines. */
  async enter(text: string): Promise<string> {
    const before = await this.text();
    await this.send(text);
    await this.settle();
    const added = (await this.text()).slice(before.length).split("\n");
    return added.slice(text.split("\n").length).join("\n").trimEnd();
  }

  async settle(timeout?: number): Promise<void> {
    await expect(this.root.locator(".waiting")).toBeEmpty();
    await expect(this.root).not.toHaveAttribute("data-state", "running", { timeout });
  }

  async text(): Promise<string> {
    return (await this.log.textContent()) ?? "";
  }
}

export async function openPrompt(page: Page, address = "./"): Promise<Terminal> {
  await open(page, address);
  const terminal = new Terminal(page);
  await expect(terminal.line).toBeFocused();
  return terminal;
}
