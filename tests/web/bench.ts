// The site's size and speed in Chromium, as a table of docs/performance.md.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { BrowserContextOptions, Page } from "../../sim/web/build/for_tests.ts";
import { host, launch, press, write } from "./browser.ts";
import { contentsOf, gzippedBytes, labFile, ROOT, SITE } from "./kit.ts";

const [browser, address] = await Promise.all([launch(), host()]);

function row(what: string, figure: string) {
  console.log(`| ${what} | ${figure} |`);
}

/** The time that the given share of them do not exceed. */
function within(times: number[], share: number): number {
  return times.toSorted((a, b) => a - b)[Math.ceil(share * times.length) - 1]!;
}

const seconds = (ms: number) => `${(ms / 1000).toFixed(2)} s`;

/** In a browser that has never seen the site. */
async function visit<T>(
  place: string,
  measure: (page: Page) => Promise<T>,
  options: BrowserContextOptions = {},
) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 720 }, ...options });
  const page = await context.newPage();
  await page.goto(`${address}#/${place}`, { waitUntil: "commit" });
  const figure = await measure(page);
  await context.close();
  return figure;
}

/** By the page's own clock, which began when it was asked for. */
async function timeOf(page: Page, selector: string): Promise<number> {
  const isThere = (selector: string) => document.querySelector(selector) && performance.now();
  return (await (
    await page.waitForFunction(isThere, selector, { polling: 10, timeout: 0 })
  ).jsonValue())!;
}

/** The first check of a visit, from the click to the verdict. */
function timeCheck(lab: string, folder: string): Promise<number> {
  const file = readdirSync(join(ROOT, "labs", lab, folder)).find((name) => name.endsWith(".lua"));
  return visit(`lab/${lab}`, async (page) => {
    await write(page, labFile(`${lab}/${folder}/${file}`));
    await page.evaluate(() => addEventListener("click", () => performance.mark("click")));
    await press(page, "Check");
    const end = await timeOf(page, ".score");
    return end - (await page.evaluate(() => performance.getEntriesByName("click")[0]!.startTime));
  });
}

/** From asking the worker to having its picture on the canvas, while the demo plays. */
async function timeFrames(page: Page): Promise<number[]> {
  await timeOf(page, "canvas[data-step]");
  await page.keyboard.press("Space");
  return page.evaluate(
    () =>
      new Promise<number[]>((done) => {
        const times: number[] = [];
        document.querySelector("canvas")!.addEventListener("frame", (event) => {
          if (times.push((event as CustomEvent<number>).detail) === 150) done(times);
        });
      }),
  );
}

console.log(
  `\n| In Chromium ${browser.version().split(".")[0]}, with no GPU | Figure |\n|---|---|`,
);
row("the site, gzipped", `${(gzippedBytes(SITE) / 1e6).toFixed(2)} MB`);

const ready = [];
for (let i = 0; i < 5; i++)
  ready.push(await visit("", (page) => timeOf(page, "canvas[data-step]")));
row("a first visit, until the demo shows", seconds(within(ready, 0.5)));

const programs = contentsOf(SITE).labs.filter((lab) => lab.isProgram);
for (const [what, folder] of [
  ["a failure", "mistakes"],
  ["a pass", "solutions"],
] as const) {
  const times = [];
  for (const { name } of programs) times.push(await timeCheck(name, folder));
  const slowest = programs[times.indexOf(within(times, 1))]!.name;
  row(`${what}, median of ${times.length} code labs`, seconds(within(times, 0.5)));
  row(`${what}, the slowest (${slowest})`, seconds(within(times, 1)));
}

for (const deviceScaleFactor of [1, 2]) {
  const times = await visit("demo/xclaim", timeFrames, { deviceScaleFactor });
  row(
    `a frame of 1280x720 at ${deviceScaleFactor}x, median and 95th percentile`,
    `${within(times, 0.5).toFixed(1)} ms, ${within(times, 0.95).toFixed(1)} ms`,
  );
}
await browser.close();
