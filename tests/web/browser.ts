// Chromium, and a plain static host that has the site under a path of its own.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { delimiter, extname, join } from "node:path";
import { after, test } from "node:test";
import {
  type Browser,
  type BrowserContextOptions,
  chromium,
  type Page,
  unzipSync,
} from "../../sim/web/build/for_tests.ts";
import { folderWith, SITE } from "./kit.ts";

const PATH = "/~teacher/week 3/";
const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
};

export function launch(): Promise<Browser> {
  const found = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? found.find(existsSync);
  if (!executablePath) throw new Error("There is no chromium on the PATH. Set CHROMIUM to one.");
  return chromium.launch({ executablePath, args: ["--disable-gpu"] });
}

export async function host(site = SITE): Promise<string> {
  const server = createServer((request, response) => {
    const path = decodeURIComponent(request.url!.split("?")[0]!);
    const file = join(site, path.slice(PATH.length) || "index.html");
    if (!path.startsWith(PATH) || !existsSync(file)) response.writeHead(404).end();
    else
      response
        .writeHead(200, { "Content-Type": TYPES[extname(file)] ?? "text/plain" })
        .end(readFileSync(file));
  });
  await new Promise<void>((done) => server.listen(0, "127.0.0.1", done));
  server.unref();
  return new URL(PATH, `http://127.0.0.1:${(server.address() as AddressInfo).port}`).href;
}

export function press(page: Page, name: string): Promise<void> {
  return page.getByRole("button", { name, exact: true }).filter({ visible: true }).first().click();
}

/** In place of what the editor holds. */
export async function write(page: Page, text: string) {
  await page.locator(".cm-content").click();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

/** Returns the score's sentence. */
export async function check(page: Page): Promise<string> {
  await press(page, "Check");
  return page.locator(".score h2").innerText();
}

/** The editor's text. It draws only the lines in sight, so this is for short ones. */
export async function answerIn(page: Page): Promise<string> {
  return (await page.locator(".cm-line").allTextContents()).join("\n");
}

export function waitForText(page: Page, selector: string, text: string | RegExp): Promise<void> {
  return page.locator(selector).filter({ hasText: text }).first().waitFor();
}

/** A student with a browser of their own. */
export interface Visit {
  page: Page;
  address: string;
  /** Goes to the part after "#/". */
  go: (place: string) => Promise<unknown>;
}

/** Returns a function like `test`. Each journey also fails on an error, or on asking another host. */
export function journeys() {
  const [browser, site] = [launch(), host()];
  after(async () => (await browser).close());
  type Options = BrowserContextOptions & { address?: () => Promise<string> | string };
  return (name: string, travel: (visit: Visit) => Promise<void>, options: Options = {}) =>
    void test(name, async () => {
      const address = await (options.address?.() ?? site);
      const context = await (
        await browser
      ).newContext({
        viewport: { width: 1280, height: 720 },
        permissions: ["clipboard-read", "clipboard-write"],
        ...options,
      });
      const trouble: string[] = [];
      context.setDefaultTimeout(120_000);
      context.on("weberror", (error) => trouble.push(String(error.error())));
      context.on("console", (line) => line.type() === "error" && trouble.push(line.text()));
      context.on("request", (request) => {
        const url = request.url();
        if (!url.startsWith("blob:") && !url.startsWith(new URL(".", address).href))
          trouble.push(url);
      });
      const page = await context.newPage();
      try {
        await travel({ page, address, go: (place) => page.goto(`${address}#/${place}`) });
        assert.deepEqual(trouble, []);
      } finally {
        await context.close();
      }
    });
}

export async function downloadWork(page: Page): Promise<Buffer> {
  const download = page.waitForEvent("download");
  await press(page, "Download my work");
  return readFileSync(await (await download).path());
}

/** Returns the workspace that the zip holds. */
export function unpack(zip: Uint8Array): string {
  return join(folderWith(unzipSync(zip)), "streamlab");
}
