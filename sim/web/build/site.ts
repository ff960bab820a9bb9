// site.ts WORK SITE [COURSE]: writes the site.
//
// A page opened from a folder may load only plain scripts and styles: it cannot fetch a file, import
// a module or start a worker from one. So the simulator and the course are scripts too.
import { build } from "esbuild";
import { copyFileSync, globSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createHash } from "node:crypto";
import { join, resolve } from "node:path";
import type { Contents, Program } from "../page/site.ts";
import { gatherContents, namesIn } from "./contents.ts";

const WEB = resolve(import.meta.dirname, "..");

async function bundle(entry: string): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [join(WEB, entry)],
    bundle: true,
    minify: true,
    write: false,
    target: ["chrome111", "firefox125", "safari16.4"],
  });
  return outputFiles[0]!.text;
}

/** The page's colours are the viewer's. */
function palette({ look }: Contents): string {
  const inks = (theme: "light" | "dark") =>
    namesIn("theme.h", "INK")
      .map((name, ink) => `--${name}:${look.inks[ink]![theme]}`)
      .join(";") + `;color-scheme:${theme}`;
  return (
    `:root{${inks("light")}}:root[data-theme=dark]{${inks("dark")}}` +
    `@media(prefers-color-scheme:dark){:root:not([data-theme]){${inks("dark")}}}`
  );
}

function define(name: string, value: unknown): string {
  return `var ${name}=${JSON.stringify(value)};\n`;
}

/** The licences of the libraries in the site ask that their notices go with it. */
function notices(work: string): string {
  const lock = JSON.parse(readFileSync(join(WEB, "package-lock.json"), "utf8")) as {
    packages: Record<string, { dev?: boolean }>;
  };
  const scripts = Object.entries(lock.packages)
    .filter(([path, { dev }]) => path && !dev)
    .flatMap(([path]) => globSync(join(WEB, path, "LICENSE*")));
  return [...globSync(join(work, "sources/*/debian/copyright")), ...scripts]
    .map((path) => {
      const name = /.*(?:sources|node_modules)\/(.*?)\/(?:debian|LICENSE)/.exec(path)![1]!;
      return `==== ${name} ====\n\n${readFileSync(path, "utf8")}\n`;
    })
    .join("");
}

async function writeSite(work: string, site: string, course?: string) {
  const contents = await gatherContents(work, course);
  const program: Program = {
    worker: readFileSync(join(work, "simulator.js"), "utf8") + (await bundle("worker/main.ts")),
    wasm: readFileSync(join(work, "simulator.wasm")).toString("base64"),
  };
  const files = {
    "course.js": define("streamlabContents", contents),
    "simulator.js": define("streamlabProgram", program),
    "page.js": await bundle("page/main.ts"),
    "page.css": palette(contents) + (await bundle("page/style.css")),
    "notices.txt": notices(work),
  };
  // Each address changes with its file, so that a cache never mixes two editions.
  let page = readFileSync(join(WEB, "page/index.html"), "utf8");
  mkdirSync(site, { recursive: true });
  for (const [name, text] of Object.entries(files)) {
    const edition = createHash("sha256").update(text).digest("hex").slice(0, 12);
    page = page.replace(`"${name}"`, `"${name}?${edition}"`);
    writeFileSync(join(site, name), text);
  }
  writeFileSync(join(site, "index.html"), page);
  copyFileSync(join(WEB, "../../assets/icon.png"), join(site, "icon.png"));
  console.log(`Open ${join(site, "index.html")}, or put its folder on any static host.`);
}

const [work, site, course] = process.argv.slice(2);
await writeSite(work!, site!, course).catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 2;
});
