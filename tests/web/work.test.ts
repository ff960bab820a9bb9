// Work is never lost: saving, two tabs, resetting, zips and links.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { deflateSync, type Page, strToU8, zipSync } from "../../sim/web/build/for_tests.ts";
import {
  answerIn,
  check,
  downloadWork,
  journeys,
  press,
  unpack,
  waitForText,
  write,
} from "./browser.ts";
import { folderWith, labFile, native } from "./kit.ts";

const journey = journeys();
const SOLUTION = labFile("13-xclaim/solutions/xautoclaim.lua");

async function choose(page: Page, item: string) {
  await press(page, "More for this answer");
  await press(page, item);
}

async function load(page: Page, name: string, bytes: Uint8Array, told: string) {
  const chooser = page.waitForEvent("filechooser");
  await press(page, "Load my work");
  await (await chooser).setFiles({ name, mimeType: "", buffer: Buffer.from(bytes) });
  await waitForText(page, ".toast", told);
}

function linkTo(shared: unknown): string {
  return `shared/${Buffer.from(deflateSync(strToU8(JSON.stringify(shared)))).toString("base64url")}`;
}

journey("what is typed survives a reload, and two tabs follow each other", async ({ page, go }) => {
  await go("lab/13-xclaim");
  const other = await page.context().newPage();
  await other.goto(page.url());
  await write(page, "-- one");
  await waitForText(other, ".cm-content", /^-- one$/);
  await other.locator(".cm-content").click();
  await other.keyboard.type(" two");
  await other.close();
  await waitForText(page, ".cm-content", /^-- one two$/);
  await page.reload();
  assert.equal(await answerIn(page), "-- one two");
});

journey("what another tab saved unnoticed is kept as a version", async ({ page, go }) => {
  await go("lab/13-xclaim");
  await page.evaluate(() => localStorage.setItem("streamlab:answer:13-xclaim.lua", "-- theirs"));
  await write(page, "-- mine");
  await choose(page, "Earlier versions");
  await waitForText(page, ".version", "-- theirs");
});

journey("a reset can be undone, at once or after a reload", async ({ page, go }) => {
  await go("lab/13-xclaim");
  await write(page, "-- mine");
  await choose(page, "Reset to the starter");
  assert.equal(await answerIn(page), labFile("13-xclaim/starter.lua"));
  await press(page, "Undo");
  assert.equal(await answerIn(page), "-- mine");
  await choose(page, "Reset to the starter");
  await page.reload();
  await choose(page, "Earlier versions");
  await press(page, "Restore");
  assert.equal(await answerIn(page), "-- mine");
});

journey(
  "a browser that stores nothing is told of at once, and the zip has the work",
  async ({ page, go }) => {
    await page.addInitScript(() =>
      Object.defineProperty(window, "localStorage", {
        get() {
          throw new DOMException("denied", "SecurityError");
        },
      }),
    );
    await go("lab/13-xclaim");
    await waitForText(page, ".banner", "not storing your work");
    await write(page, "-- mine");
    await go("lab/01-log");
    const workspace = unpack(await downloadWork(page));
    assert.equal(readFileSync(join(workspace, "13-xclaim.lua"), "utf8"), "-- mine");
  },
);

journey(
  "storage that fills up is told of, and catches up once there is room",
  async ({ page, go }) => {
    await go("lab/13-xclaim");
    await page.evaluate(() => {
      for (let size = 1 << 22, i = 0; size > 0;)
        try {
          localStorage.setItem(`other${i++}`, "x".repeat(size));
        } catch {
          size >>= 1;
        }
    });
    await write(page, "-- mine");
    await waitForText(page, ".banner", "not storing your work");
    await page.evaluate(() => localStorage.removeItem("other0"));
    await page.keyboard.type("!");
    await page.locator(".banner").waitFor({ state: "detached" });
    await page.reload();
    assert.equal(await answerIn(page), "-- mine!");
  },
);

journey("the zip is graded as it is, is a workspace, and loads back", async ({ page, go }) => {
  await go("lab/13-xclaim");
  await write(page, SOLUTION);
  const zip = await downloadWork(page);

  const desk = folderWith();
  const graded = await native(
    ["grade", folderWith({ "ann.zip": zip }), "--lab", "13", "--out", "out"],
    desk,
  );
  assert.equal(graded.status, 0, graded.stderr);
  const result = JSON.parse(
    readFileSync(join(desk, "out/students/ann/result.json"), "utf8"),
  ) as Record<string, number>;
  assert.ok(result.total! > 0 && result.total === result.max_total);
  const workspace = unpack(zip);
  assert.equal((await native(["check", "13"], workspace)).status, 0);
  assert.match((await native(["start", "."], workspace)).stdout, /Nothing was missing/);

  await write(page, "-- later work");
  await go("lab/01-log");
  await write(page, "# begun after the download");
  await load(page, "work.zip", zip, "Loaded 1 answer.");
  assert.equal(await answerIn(page), "# begun after the download");
  await go("course");
  await waitForText(page, ".tile.passed", "13");
  await press(page, "Undo");
  await go("lab/13-xclaim");
  assert.equal(await answerIn(page), "-- later work");
});

journey("files load as people save them, and a wrong one changes nothing", async ({ page, go }) => {
  await go("lab/13-xclaim");
  const notepad = Buffer.from("\ufeff-- 你好\r\nreturn", "utf16le");
  await load(
    page,
    "作业.ZIP",
    zipSync({ "作业\\13-XCLAIM.lua": notepad, "__MACOSX/13-xclaim.lua": strToU8("?") }),
    "Loaded 1 answer.",
  );
  const two = zipSync({ "a/13-xclaim.lua": strToU8("-- a"), "b/13-xclaim.lua": strToU8("-- b") });
  await load(page, "two.zip", two, "different answers to one lab");
  await load(page, "cut.zip", two.subarray(0, 60), "cannot be read as a zip");
  await load(
    page,
    "big.zip",
    zipSync({ "13-xclaim.lua": new Uint8Array(2 << 20) }),
    "Is this the right file?",
  );
  await load(page, "notes.txt", strToU8("hello"), "has no Lua or Redis answer");
  assert.equal(await answerIn(page), "-- 你好\nreturn");
  await load(page, "13-xclaim.lua", strToU8("-- alone"), "Loaded 1 answer.");
  assert.equal(await answerIn(page), "-- alone");
});

journey(
  "a link holds an answer and a replay, and leaves the reader's own alone",
  async ({ page, go }) => {
    const mistake = labFile("13-xclaim/mistakes/min-idle-5.lua");
    await go("lab/13-xclaim");
    await write(page, mistake);
    await check(page);
    const message = await page.locator("[open] .message").innerText();
    await press(page, "Copy a link to it");
    await waitForText(page, ".toast", "Copied");
    const link = await page.evaluate(() => navigator.clipboard.readText());
    await write(page, "-- the reader's own");

    await page.goto(link);
    await waitForText(page, ".viewer-told", message);
    await press(page, "Close");
    await write(page, "-- typed into a link's answer");
    assert.equal(await answerIn(page), mistake);
    await page.getByRole("link", { name: "Go to my answer" }).click();
    await waitForText(page, ".cm-content", /^-- the reader's own$/);

    await page.goBack();
    await press(page, "Close");
    await press(page, "Edit it as my answer");
    await press(page, "Undo");
    await waitForText(page, ".cm-content", /^-- the reader's own$/);
  },
);

journey("all that a link carries stays text", async ({ page, go }) => {
  const markup = "<img src=x id=made>";
  await go(
    linkTo({
      lab: "13-xclaim",
      answer: `print("${markup}") error("${markup}")`,
      replay: { token: markup },
    }),
  );
  await page.locator("dialog .trouble").waitFor();
  await press(page, "Close");
  await check(page);
  await waitForText(page, ".message", markup);
  await press(page, "Run");
  await waitForText(page, ".output", markup);
  assert.equal(await page.locator("#made").count(), 0);
  await go(linkTo({ lab: markup, answer: "" }));
  await waitForText(page, ".problem", markup);
  const whole = linkTo({ lab: "13-xclaim", answer: SOLUTION });
  for (const link of [
    whole.slice(0, -20),
    linkTo(null),
    linkTo({ lab: "13-xclaim", answer: 5 }),
    "shared/%",
  ]) {
    await go("console");
    await go(link);
    await waitForText(page, ".problem", "This link cannot be read");
  }
});
