// What a site holds, for the built-in course and for a pack.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { readTree } from "../../sim/web/build/in_node.ts";
import {
  check,
  downloadWork,
  host,
  journeys,
  press,
  unpack,
  waitForText,
  write,
} from "./browser.ts";
import {
  contentsOf,
  folderWith,
  gzippedBytes,
  labFile,
  native,
  ROOT,
  runProgram,
  SITE,
  WORK,
} from "./kit.ts";

const journey = journeys();

function makeSite(course: string, site: string) {
  return runProgram(process.execPath, ["sim/web/build/site.ts", WORK, site, course], ROOT);
}

/** A teacher's own lab, with things beside it that students must not see. */
function teachersCourse(): string {
  const lab = readTree(join(ROOT, "labs/13-xclaim"), "50-claim/");
  return folderWith({
    ...lab,
    "50-claim/README.md":
      "# Claim\n\n<script>alert(1)</script> ![a picture](https://example.com/a.png)",
    "50-claim/hidden.lua": "-- SECRET\nreturn {}",
    "50-claim/solutions/xautoclaim.lua": `-- SECRET\n${labFile("13-xclaim/solutions/xautoclaim.lua")}`,
  });
}

async function makePackSite(): Promise<string> {
  const [desk, site] = [folderWith(), folderWith()];
  const packed = await native(
    ["pack", "--lab", join(teachersCourse(), "50-claim"), "--solutions", "--out", "pack"],
    desk,
  );
  assert.equal(packed.status, 0, packed.stderr);
  const course = folderWith({ ...readTree(join(desk, "pack")), "50-claim/notes.lua": "-- SECRET" });
  const made = await makeSite(course, site);
  assert.equal(made.status, 0, made.stderr);
  return site;
}

const packSite = makePackSite();

test("the site has no mistakes and no hidden schedules, and is at most 2 MB gzipped", () => {
  const paths = Object.keys(contentsOf(SITE).kit);
  assert.ok(paths.includes("13-xclaim/lab.lua"));
  assert.deepEqual(
    paths.filter((path) => /mistakes\/|hidden/.test(path)),
    [],
  );
  assert.ok(gzippedBytes(SITE) <= 2_000_000);
});

test("a pack's site has nothing secret, even if the pack has", async () => {
  const site = await packSite;
  assert.doesNotMatch(readFileSync(join(site, "course.js"), "utf8"), /SECRET/);
  const shared = /^(lib|demos|assets\/po)\//;
  const paths = Object.keys(contentsOf(site).kit).filter((path) => !shared.test(path));
  assert.deepEqual(
    paths.filter((path) => !/^50-claim\/[^/]*$/.test(path) || /solution/i.test(path)),
    [],
  );
});

test("a course that is not packed is refused", async () => {
  const site = folderWith();
  const { status, stderr } = await makeSite(teachersCourse(), site);
  assert.equal(status, 2);
  assert.match(stderr, /streamlab pack/);
  assert.deepEqual(readTree(site), {});
});

journey(
  "a pack's lab can be done, and its zip is a workspace and is graded",
  async ({ page, go }) => {
    await go("");
    await page.getByRole("link", { name: "Start with lab 50" }).click();
    await waitForText(page, ".prose", "<script>alert(1)</script>");
    await write(page, labFile("13-xclaim/solutions/xautoclaim.lua"));
    assert.match(await check(page), /^Passed/);
    assert.equal(await page.getByRole("tab", { name: "Solution" }).count(), 0);
    await press(page, "Run");
    await page.locator(".output").waitFor();

    const zip = await downloadWork(page);
    assert.equal((await native(["check"], unpack(zip))).status, 0);
    const lab = join(teachersCourse(), "50-claim");
    const desk = folderWith({ "class/ann.zip": zip });
    assert.equal((await native(["grade", "class", "--lab", lab, "--out", "out"], desk)).status, 0);
    assert.match(readFileSync(join(desk, "out/students/ann/result.json"), "utf8"), /"total": 10\b/);
  },
  { address: async () => host(await packSite) },
);
