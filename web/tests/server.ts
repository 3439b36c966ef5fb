// A plain file server that a test can cut off, or give a new build.

import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join, relative } from "node:path";
import { test as base } from "@playwright/test";
import { ROOT } from "./page";

const DIST = join(ROOT, "web/dist");
const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

export class Site {
  files = new Map<string, Buffer>();
  /** Requests for these paths are dropped. */
  cut: RegExp | null = null;
  /** Requests for these paths wait until the promise settles. */
  held: { paths: RegExp; until: Promise<void> } | null = null;
  readonly server = createServer(async (request, response) => {
    const path = request.url?.slice(1) || "index.html";
    if (this.held?.paths.test(path)) await this.held.until;
    if (this.cut?.test(path)) return request.socket.destroy();
    const body = this.files.get(path);
    const headers = { "Content-Type": TYPES[extname(path)] ?? "text/plain", "Cache-Control": "no-store" };
    response.writeHead(body ? 200 : 404, headers).end(body);
  });

  constructor() {
    for (const entry of readdirSync(DIST, { recursive: true, withFileTypes: true })) {
      const path = join(entry.parentPath, entry.name);
      if (entry.isFile()) this.files.set(relative(DIST, path), readFileSync(path));
    }
  }

  get url(): string {
    return `http://localhost:${(this.server.address() as AddressInfo).port}/`;
  }

  /** Gives every asset a new name, as a change to the engine and its data would, and marks the title. */
  deploy(): void {
    const names = [...this.files.keys()].flatMap((path) => path.match(/^assets\/(.*)/)?.[1] ?? []);
    const renamed = (text: string) => names.reduce((all, name) => all.replaceAll(name, `next-${name}`), text);
    const rewrite = (body: Buffer) =>
      Buffer.from(renamed(body.toString()).replace("<title>", "<title>next "));
    this.files = new Map(
      [...this.files].map(([path, body]) => [
        renamed(path),
        /\.(html|js)$/.test(path) ? rewrite(body) : body,
      ]),
    );
  }
}

export const test = base.extend<{ site: Site }>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  site: async ({}, use) => {
    const site = new Site();
    await new Promise<void>((resolve) => site.server.listen(0, "localhost", resolve));
    await use(site);
    site.server.closeAllConnections();
    site.server.close();
  },
});
