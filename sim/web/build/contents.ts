// What of a course goes into the site. Files are chosen by what students need, as `streamlab pack`
// chooses them, and never by ruling out names.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { Contents, Demo, Translation } from "../page/site.ts";
import { NodeSimulator, readTree } from "./in_node.ts";

const LABS = resolve(import.meta.dirname, "../../../labs");
const PO = resolve(import.meta.dirname, "../../../assets/po");

/** The names of an enum of view/scene/, in order: INK_NOW_SOFT is "now-soft". */
export function namesIn(header: string, prefix: string): string[] {
  const text = readFileSync(join(import.meta.dirname, "../../view/scene", header), "utf8");
  return Array.from(text.matchAll(new RegExp(`^ +${prefix}_(\\w+),`, "gm")), ([, name]) =>
    name!.toLowerCase().replaceAll("_", "-"),
  );
}

function readCourse(course: string | undefined): Record<string, Buffer> {
  if (!course) return readTree(LABS);
  if (!existsSync(course)) throw new Error(`There is no folder ${course}.`);
  const isOneLab = existsSync(join(course, "lab.lua"));
  return {
    ...readTree(course, isOneLab ? `${basename(resolve(course))}/` : ""),
    ...readTree(join(LABS, "lib"), "lib/"),
    ...readTree(join(LABS, "demos"), "demos/"),
  };
}

function describeDemo(path: string, script: string): Demo {
  return { name: basename(path, ".lua"), opening: /^-- (.*)/.exec(script)?.[1] ?? "" };
}

/** The translations of a PO file, by their English. Empty and fuzzy ones are left out. */
function readPo(text: string): Record<string, string> {
  const joined = (strings: string) =>
    Array.from(strings.matchAll(/".*"/g), ([string]) => JSON.parse(string) as string).join("");
  const sentences: Record<string, string> = {};
  for (const entry of text.split(/\n\s*\n/)) {
    const [english, translated] = entry
      .split(/^msg(?:id|str) /m)
      .slice(1)
      .map(joined);
    if (english && translated && !/^#,.*fuzzy/m.test(entry)) sentences[english] = translated;
  }
  return sentences;
}

export async function gatherContents(work: string, course?: string): Promise<Contents> {
  const all = { ...readCourse(course), ...readTree(PO, "assets/po/") };
  const simulator = new NodeSimulator(work, all);
  const { labs } = await simulator.value("catalog", {});
  if (labs.length === 0) throw new Error(`${course} has no labs: no folder in it holds a lab.lua.`);

  const shared = Object.keys(all).filter((path) => /^(lib|demos)\/[^/]*\.(lua|po)$/.test(path));
  const catalogues = Object.keys(all).filter((path) => /^assets\/po\/\w+\/(?!page\.po)/.test(path));
  const paths = [...shared, ...catalogues];
  for (const lab of labs) {
    if (course && !lab.isPacked)
      throw new Error(
        `${lab.name} is not the students' edition, and a site shows all that it holds. ` +
          `Pack the course first:\n    streamlab pack --lab LAB... --out DIR`,
      );
    const names = await simulator.value("labFiles", { lab: lab.name });
    paths.push(
      ...names.filter((name) => !name.endsWith(".py")).map((name) => `${lab.name}/${name}`),
    );
  }

  const kit = Object.fromEntries(paths.map((path) => [path, all[path]!]));
  const digest = createHash("sha256").update(readFileSync(join(work, "simulator.wasm")));
  const catalog = await new NodeSimulator(work, kit).value("catalog", {});
  const icons = namesIn("icons.h", "ICON").map(
    (name, i) => [name, catalog.look.icons[i]!] as const,
  );
  const translations: Record<string, Translation> = {};
  for (const language of readdirSync(PO).sort()) {
    const translated = await new NodeSimulator(work, kit, language).value("catalog", {});
    const read = (name: string) => readPo(all[`assets/po/${language}/${name}`]?.toString() ?? "");
    const sentences = { ...read("page.po"), ...read("demos.po") };
    translations[language] = { labs: translated.labs, sentences };
  }
  return {
    ...catalog,
    translations,
    icons: Object.fromEntries(icons),
    demos: shared
      .filter((path) => /^demos\/.*\.lua$/.test(path))
      .map((path) => describeDemo(path, all[path]!.toString())),
    kit: Object.fromEntries(paths.map((path) => [path, all[path]!.toString("latin1")])),
    digest: paths.reduce((sum, path) => sum.update(all[path]!), digest).digest("hex"),
  };
}
