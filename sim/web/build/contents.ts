// What of a course goes into the site. Files are chosen by what students need, as `streamlab pack`
// chooses them, and never by ruling out names.
import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { Contents, Demo } from "../page/site.ts";
import { NodeSimulator, readTree } from "./in_node.ts";

const LABS = resolve(import.meta.dirname, "../../../labs");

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

/** A demo's first line is "-- Title: what it shows." */
function describeDemo(path: string, script: string): Demo {
  const [, title, about = ""] = /^-- (.*?): (.*)/.exec(script) ?? [];
  const name = basename(path, ".lua");
  return { name, title: title ?? name, about };
}

export async function gatherContents(work: string, course?: string): Promise<Contents> {
  const all = readCourse(course);
  const simulator = new NodeSimulator(work, all);
  const { labs } = await simulator.value("catalog", {});
  if (labs.length === 0) throw new Error(`${course} has no labs: no folder in it holds a lab.lua.`);

  const shared = Object.keys(all).filter((path) => /^(lib|demos)\/[^/]*\.lua$/.test(path));
  const paths = [...shared];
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
  return {
    ...catalog,
    icons: Object.fromEntries(icons),
    demos: shared
      .filter((path) => path.startsWith("demos/"))
      .map((path) => describeDemo(path, all[path]!.toString())),
    kit: Object.fromEntries(paths.map((path) => [path, all[path]!.toString("latin1")])),
    digest: paths.reduce((sum, path) => sum.update(all[path]!), digest).digest("hex"),
  };
}
