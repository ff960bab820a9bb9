// The WebAssembly build says what the native one says. Here it runs in Node.js.
import assert from "node:assert/strict";
import { basename, extname, join } from "node:path";
import { test } from "node:test";
import { NodeSimulator, readTree } from "../../sim/web/build/in_node.ts";
import type { Contents } from "../../sim/web/page/site.ts";
import type { Files } from "../../sim/web/worker/protocol.ts";
import { contentsOf, type Ending, folderWith, native, ROOT, SITE, WORK } from "./kit.ts";

// It has only the site's own files, so a file that the site lacks shows here.
const contents: Contents = contentsOf(SITE);
const kit = Object.entries(contents.kit).map(
  ([path, text]) => [path, Buffer.from(text, "latin1")] as const,
);
const simulator = new NodeSimulator(WORK, Object.fromEntries(kit));

/** A lab's first solution and first mistake get the whole search, and its other answers this. */
const SHORT_SEARCH = process.env.WHOLE_SEARCH ? undefined : 200;

async function assertSameRun(words: string[], files: Files = {}): Promise<Ending> {
  const expected = native(words, folderWith(files));
  const { value, printed } = await simulator.ask({ kind: "verb", fields: { words }, files });
  const text = (isError: boolean) =>
    printed
      .filter((part) => part.isError === isError)
      .map((part) => part.text.replaceAll("/kit/labs/", `${ROOT}/labs/`))
      .join("");
  assert.deepEqual(
    { status: value?.status, stdout: text(false), stderr: text(true) },
    await expected,
  );
  return expected;
}

/** The failure's replay is compared too, step for step. */
async function assertSameVerdict(
  lab: string,
  file: string,
  answer: Files[string],
  schedules?: number,
) {
  const files = { [file]: answer };
  const budget = schedules ? ["--schedules", String(schedules)] : [];
  const checking = native(["check", lab, file, "--json", ...budget], folderWith(files));
  const { value, error } = await simulator.ask({
    kind: "check",
    fields: { lab, file, schedules },
    files,
  });
  const { stdout, stderr } = await checking;
  if (!value) return assert.equal(`${error}\n`, stderr);
  assert.deepEqual(value.verdict, JSON.parse(stdout));
  const token = value.verdict.checks[value.telling]?.replay;
  await assertSameRun(["run", lab, file, ...(token ? ["--replay", token] : [])], files);
  return value.verdict;
}

test("the site has every lab", () => {
  const labs = Object.keys(readTree(join(ROOT, "labs"))).filter((path) =>
    /^[^/]*\/lab\.lua$/.test(path),
  );
  assert.deepEqual(
    contents.labs.map(({ name }) => `${name}/lab.lua`),
    labs,
  );
});

for (const lab of contents.labs) {
  const answers = Object.entries(readTree(join(ROOT, "labs", lab.name))).filter(
    ([path]) =>
      /^(starter\.|solutions\/|mistakes\/)/.test(path) && extname(path) === extname(lab.answerFile),
  );
  const firsts = ["solutions/", "mistakes/"].map(
    (folder) => answers.find(([path]) => path.startsWith(folder))?.[0],
  );
  for (const [path, answer] of answers)
    test(`${lab.name}/${path}`, async () => {
      const schedules = firsts.includes(path) ? undefined : SHORT_SEARCH;
      const verdict = await assertSameVerdict(lab.name, lab.answerFile, answer, schedules);
      if (path.startsWith("solutions/")) assert.ok(verdict?.passed);
    });
}

for (const [path, transcript] of Object.entries(readTree(join(ROOT, "tests/transcripts"))))
  if (path.endsWith(".redis"))
    test(`transcripts/${path}`, async () => {
      const files = { [basename(path)]: transcript };
      assert.equal((await assertSameRun(["test", basename(path)], files)).status, 0);
      await assertSameRun(["run", basename(path)], files);
    });

for (const { name } of contents.demos)
  test(`demos/${name}`, async () => {
    assert.equal((await assertSameRun(["run", `demos/${name}`, "--trace"])).status, 0);
  });

const SCRIPTS = {
  "the order of keys that are objects": `
    local t = {}
    for i = 1, 200 do t[{}], t[function() return i end], t["key" .. i] = i, -i, 0 end
    for key, value in pairs(t) do print(key, value) end`,
  "the same in a script of Redis's": `
    print(table.concat(redis.call("EVAL", [[
      local t, order = {}, {}
      for i = 1, 200 do t[{}] = i end
      for _, value in pairs(t) do order[#order + 1] = value end
      return order]], 0), " "))`,
  "a wait from every kind of call": `
    local function tail(ms) return sim.sleep(ms) end
    local slow = setmetatable({}, { __index = function(_, key) sim.sleep(1) return key end,
      __call = function() return redis.call("XREAD", "BLOCK", 5, "STREAMS", "s", "$") end,
      __close = function() sim.sleep(2) end, __lt = function() sim.sleep(3) return true end })
    for _ = 1, 3 do
      local a, b, c = 1, tail(1), 3
      print(a, b, c, slow.x, slow(), slow < slow, select("#", tail(1)), sim.now())
      print(pcall(function() tail(1) tail(1) error("late") end))
      print(pcall(sim.sleep, 1), pcall(table.sort, { 2, 1 }, tail))
      for n in function(_, n) tail(1) return n < 2 and n + 1 or nil end, nil, 0 do print(n) end
      do local closing <close> = slow end
    end`,
  "recursion without end": `
    local function deep() return 1 + deep() end
    local function through() return (string.gsub("a", "a", through)) end
    print(pcall(deep))
    print(pcall(through))
    print(pcall(string.find, ("a"):rep(1000), ("(a?"):rep(300) .. (")"):rep(300)))`,
  "more memory than is first set aside": `
    local t = {}
    for i = 1, 500000 do t[i] = { i } end
    print(#t, t[#t])`,
};

for (const [name, script] of Object.entries(SCRIPTS))
  test(name, async () => {
    const { status, stdout, stderr } = await assertSameRun(["run", "it.lua"], { "it.lua": script });
    assert.equal(status, 0, stderr);
    assert.ok(stdout.length > 10);
  });

const BROKEN_ANSWERS = {
  "an endless loop": "while true do end",
  "a table without end": "local t = {} while true do t[#t + 1] = ('x'):rep(100000) .. #t end",
  "a pattern that backtracks": `string.find(("a"):rep(40), ("a*"):rep(20) .. "b")`,
  "polling without a wait": `while true do redis.call("XLEN", "jobs") end`,
  "an endless script of Redis's": `redis.call("EVAL", "while true do end", 0)`,
  "printing without end": `while true do print("字") end`,
  "a syntax error": "local 名字 =",
};

for (const [name, answer] of Object.entries(BROKEN_ANSWERS))
  test(name, async () => {
    const verdict = await assertSameVerdict("13-xclaim", "13-xclaim.lua", answer);
    assert.equal(verdict?.passed, false);
  });
