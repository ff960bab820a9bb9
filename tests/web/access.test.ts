// Every screen fits, has contrast and names, and can be reached by keyboard.
import assert from "node:assert/strict";
import { axe, type Page } from "../../sim/web/build/for_tests.ts";
import { check, journeys, press, waitForText } from "./browser.ts";

const journey = journeys();

async function assertUsable(page: Page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>(
    "axe.run({ runOnly: ['wcag2a', 'wcag2aa'], preload: false })",
  );
  assert.deepEqual(
    violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
    [],
  );
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  assert.equal(width, page.viewportSize()!.width);
}

const SCREENS = {
  "a laptop, light": { colorScheme: "light" },
  "a tablet, dark": { colorScheme: "dark", viewport: { width: 820, height: 1180 }, hasTouch: true },
  "a phone, light": { viewport: { width: 360, height: 700 }, hasTouch: true, isMobile: true },
} as const;

for (const [name, options] of Object.entries(SCREENS))
  journey(
    `every screen on ${name}`,
    async ({ page, go }) => {
      await go("");
      await assertUsable(page);
      await go("lab/13-xclaim");
      await assertUsable(page);
      await press(page, "Run in the console");
      await page.locator(".console-log pre").waitFor();
      await assertUsable(page);
      await check(page);
      await assertUsable(page);
      await press(page, "Watch it");
      await page.locator("dialog canvas[data-step]").waitFor();
      await assertUsable(page);
    },
    { ...options, reducedMotion: "reduce" },
  );

/** Escape comes first, since the editor would otherwise take the Tab. */
async function tabTo(page: Page, name: string) {
  for (let presses = 0; presses < 60; presses++) {
    await page.keyboard.press("Escape");
    await page.keyboard.press("Tab");
    const focused = await page.evaluate(
      () => document.activeElement?.ariaLabel ?? document.activeElement?.textContent,
    );
    if (focused?.startsWith(name)) return;
  }
  assert.fail(`Tab never reaches ${name}`);
}

journey("a lab can be done by keyboard alone", async ({ page, go }) => {
  await go("");
  await tabTo(page, "Start with lab 01");
  await page.keyboard.press("Enter");
  await tabTo(page, "01-log.redis");
  await page.keyboard.type("XLEN log\n");
  await page.keyboard.press("Control+Enter");
  await waitForText(page, "[role=status]", "Not yet");
  await tabTo(page, "Console");
  await tabTo(page, "Result");
  await page.keyboard.press("ArrowRight");
  await page.getByRole("tab", { name: "Hints", selected: true }).waitFor();
  await page.keyboard.press("ArrowLeft");
  await tabTo(page, "Watch it");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Home");
  await page.keyboard.press("ArrowRight");
  await waitForText(page, "dialog [role=status]", /^Step 1 of \d+\. \w+/);
  await page.keyboard.press("Escape");
  await waitForText(page, "button:focus", "Watch it");
});
