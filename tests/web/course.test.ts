// Doing the course: the first screen, each kind of lab, the console and the viewer.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Page } from "../../sim/web/build/for_tests.ts";
import type { Verdict } from "../../sim/web/worker/protocol.ts";
import { check, journeys, press, waitForText, write } from "./browser.ts";
import { contentsOf, folderWith, labFile, native, ROOT, SITE } from "./kit.ts";

const journey = journeys();
const { labs } = contentsOf(SITE);
const MISTAKE = labFile("13-xclaim/mistakes/min-idle-5.lua");

function solutionOf(lab: string): string {
  const names = readdirSync(join(ROOT, "labs", lab, "solutions"));
  return labFile(`${lab}/solutions/${names.find((name) => !name.endsWith(".py"))}`);
}

async function stepShown(page: Page): Promise<number> {
  return Number(await page.locator("dialog canvas[data-step]").getAttribute("data-step"));
}

function waitForStep(page: Page, step: number) {
  return page.locator(`dialog canvas[data-step="${step}"]`).waitFor();
}

journey(
  "opened from a folder, the demo plays and one click leads to lab 01",
  async ({ page, go }) => {
    await go("");
    await waitForText(page, ".demo-told", /alice/);
    await page.getByRole("link", { name: "Start with lab 01" }).click();
    await write(page, solutionOf("01-log"));
    assert.match(await check(page), /^Passed/);
    await page.reload();
    await page.getByRole("link", { name: "streamlab" }).click();
    await page.getByRole("link", { name: "Go on with lab 02" }).waitFor();
    await waitForText(page, "#course", `1 of ${labs.length} passed`);
  },
  { address: () => pathToFileURL(join(SITE, "index.html")).href },
);

for (const kind of new Set(labs.map((lab) => lab.kind)))
  journey(
    `a ${kind} lab fails, gives hints, passes and shows its solution`,
    async ({ page, go }) => {
      const lab = labs.find((each) => each.kind === kind)!;
      await go(`lab/${lab.name}`);
      assert.match(await check(page), /^Not yet/);
      await press(page, "Watch it");
      await stepShown(page);
      await press(page, "Close");
      await page.getByRole("tab", { name: "Hints" }).click();
      await press(page, `Show hint 1 of ${lab.hints.length}`);
      assert.deepEqual(await page.locator(".hint-card > :last-child").allTextContents(), [
        lab.hints[0]!.trim(),
      ]);
      assert.equal(await page.locator("#panel-solution pre").count(), 0);
      await write(page, solutionOf(lab.name));
      await press(page, "Run");
      await page.locator(".output").waitFor();
      assert.match(await check(page), /^Passed/);
      await press(page, "Compare with the solution");
      await page.locator("#panel-solution pre").first().waitFor();
    },
  );

journey(
  "an error, a step of a story and a missing prediction mark their lines",
  async ({ page, go }) => {
    await go("lab/13-xclaim");
    await write(page, "local fine = 1\nlocal broken = fine.field\n");
    await press(page, "Run");
    await waitForText(page, ".line-wrong", "local broken");
    await check(page);
    await waitForText(page, ".line-wrong", "local broken");
    await write(page, MISTAKE);
    await page.locator(".stale").waitFor();
    await check(page);
    await page.locator("[open] .step", { hasText: "XCLAIM" }).first().hover();
    await waitForText(page, ".line-now", '"XCLAIM"');
    await go("lab/02-ids");
    await check(page);
    await waitForText(page, ".line-wrong", /^(> .*|\?)$/);
  },
);

journey("the viewer opens at the failure, and steps, scrubs and forks", async ({ page, go }) => {
  await go("lab/13-xclaim");
  await write(page, MISTAKE);
  await check(page);
  const message = await page.locator("[open] .message").innerText();
  await press(page, "Watch it");
  await waitForText(page, ".viewer-told", message);
  const failing = await stepShown(page);
  await page.keyboard.press("ArrowLeft");
  await waitForStep(page, failing - 1);

  await page.keyboard.press("y");
  await waitForText(page, ".viewer-told", "Copied");
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  const words = ["check", "13", "13-xclaim.lua", "--json"];
  const { stdout } = await native(words, folderWith({ "13-xclaim.lua": MISTAKE }));
  const { replay } = (JSON.parse(stdout) as Verdict).checks.find(
    (each) => each.message === message,
  )!;
  assert.equal(copied, `streamlab view 13 13-xclaim.lua --replay ${replay} --step ${failing - 1}`);

  await page.mouse.move(600, 690);
  await page.mouse.down();
  await page.mouse.move(2, 690);
  await page.mouse.up();
  await waitForStep(page, 0);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("c");
  await waitForText(page, ".viewer-told", /Step 11 of .* crash/);
  await page.keyboard.press("Escape");
  await page.locator("dialog").waitFor({ state: "detached" });
});

journey(
  "one demo's address leads straight to another's, and closing it to the lectures",
  async ({ page, go }) => {
    await go("demo/crash");
    await waitForStep(page, 0);
    await go("demo/trim");
    await page.waitForFunction(() => document.title.startsWith("trim"));
    await page.keyboard.press("End");
    await waitForText(page, ".viewer-told", /^Step ([1-9]\d*) of \1\./);
    await press(page, "Close");
    await page.waitForURL(/#\/lectures$/);
  },
);

journey(
  "a finger scrubs and forks a demo",
  async ({ page, go }) => {
    await go("demo/xclaim");
    await waitForStep(page, 0);
    const { x, y, width, height } = (await page.locator("dialog canvas").boundingBox())!;
    await page.touchscreen.tap(x + width * 0.3, y + height * 0.95);
    await page.locator('dialog canvas:not([data-step="0"])').waitFor();
    const step = await stepShown(page);
    await page.getByRole("button", { name: "Crash an actor here" }).tap();
    await waitForText(page, ".viewer-told", new RegExp(`Step ${step + 1} of .* crash`));
  },
  { viewport: { width: 390, height: 760 }, deviceScaleFactor: 3, hasTouch: true, isMobile: true },
);

/** As an input method does: Latin letters, which then give way to the chosen characters. */
async function compose(page: Page, spelling: string, text: string) {
  const keys = await page.context().newCDPSession(page);
  const at = spelling.length;
  await keys.send("Input.imeSetComposition", {
    text: spelling,
    selectionStart: at,
    selectionEnd: at,
  });
  await keys.send("Input.dispatchKeyEvent", {
    type: "rawKeyDown",
    key: "Enter",
    windowsVirtualKeyCode: 229,
  });
  await keys.send("Input.insertText", { text });
}

journey(
  "a Chinese browser reads Chinese, with no gaps, until it is switched",
  async ({ page, go }) => {
    await go("lectures");
    for (const about of await page.locator("#lectures .about").allTextContents())
      assert.match(about, /\p{sc=Han}/u);
    await go("lab/13-xclaim");
    await waitForText(page, ".prose h2", "原理");
    for (const paragraph of await page.locator(".prose p").allTextContents())
      assert.doesNotMatch(paragraph, /[，。：；]\s/);
    await press(page, "English");
    await waitForText(page, ".prose h2", "The idea");
  },
  { locale: "zh-CN" },
);

journey("Chinese can be typed in the sandbox, the console and the editor", async ({ page, go }) => {
  await go("sandbox");
  await waitForStep(page, 0);
  await page.keyboard.press("Enter");
  await page.locator(".viewer-prompt:focus").waitFor();
  await page.keyboard.type("XGROUP CREATE s ");
  await compose(page, "youjian", "邮件");
  await page.keyboard.type(" $ MKSTREAM\n");
  await waitForText(page, ".viewer-told", "邮件");

  await go("console");
  await page.keyboard.type("SET k ");
  await compose(page, "youjian", "邮件");
  await page.keyboard.press("Enter");
  await waitForText(page, ".console-log", /^> SET k 邮件OK$/);

  await go("lab/03-paging");
  await write(page, "print('");
  await compose(page, "nihao", "你好");
  await page.keyboard.insertText("')");
  await page.keyboard.press("Control+Shift+Enter");
  await waitForText(page, ".output", "你好");
});

journey(
  "a handout's example runs in the console, which completes and remembers",
  async ({ page, go }) => {
    await go("lab/01-log");
    await press(page, "Run in the console");
    await waitForText(page, ".console-log", "(integer) 2");
    const field = page.getByRole("textbox", { name: "A Redis command" });
    await field.pressSequentially("XLEN vi");
    await field.press("Tab");
    await page.waitForFunction(() => document.querySelector("input")?.value === "XLEN visits ");
    await field.press("Enter");
    await waitForText(page, ".console-log", /XLEN visits\(integer\) 0$/);
    await page.reload();
    await page.getByText("Console", { exact: true }).click();
    await field.press("ArrowUp");
    assert.equal(await field.inputValue(), "XLEN visits ");
    await press(page, "Load this lab's data");
    await field.fill("XLEN log");
    await field.press("Enter");
    await waitForText(page, ".console-log", /\(integer\) 6$/);
  },
);

journey("a long check shows progress and can be cancelled", async ({ page, go }) => {
  await go("lab/13-xclaim");
  await write(page, `for _ = 1, 300000 do end\n${solutionOf("13-xclaim")}`);
  await press(page, "Check");
  await waitForText(page, ".working", /\d+ schedules? played/);
  await press(page, "Cancel");
  await waitForText(page, ".result", "Cancelled.");
  for (const [answer, told] of [
    ["while true do end", "endless loop?"],
    ["local t = {} while true do t[#t + 1] = ('x'):rep(1000) .. #t end", "out of memory"],
  ] as const) {
    await write(page, answer);
    assert.match(await check(page), /^Not yet: 0 of/);
    await waitForText(page, ".message", told);
  }
});
