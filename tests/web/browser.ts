// Chromium, and a plain static host that has the site under a path of its own.
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { delimiter, extname, join } from "node:path";
import { type Browser, chromium, type Page } from "../../sim/web/build/for_tests.ts";
import { SITE } from "./kit.ts";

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
