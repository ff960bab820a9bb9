// What the tests share. `make test-web` says where the native program and the site are.
import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { readTree } from "../../sim/web/build/in_node.ts";
import type { Contents } from "../../sim/web/page/site.ts";
import type { Files } from "../../sim/web/worker/protocol.ts";

export const ROOT = resolve(import.meta.dirname, "../..");
export const { STREAMLAB = "", WORK = "", SITE = "" } = process.env;

const scratch = mkdtempSync(join(tmpdir(), "streamlab-web-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

export function folderWith(files: Files = {}): string {
  const folder = mkdtempSync(join(scratch, "folder-"));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export function labFile(path: string): string {
  return readFileSync(join(ROOT, "labs", path), "utf8");
}

export interface Ending {
  status: number;
  stdout: string;
  stderr: string;
}

export function runProgram(program: string, words: string[], cwd: string): Promise<Ending> {
  const options = { cwd, env: { ...process.env, XDG_CACHE_HOME: scratch }, maxBuffer: 1 << 28 };
  return new Promise((done) =>
    execFile(program, words, options, (error, stdout, stderr) =>
      done({ status: error ? Number(error.code ?? NaN) : 0, stdout, stderr }),
    ),
  );
}

export function native(words: string[], cwd = folderWith()): Promise<Ending> {
  return runProgram(STREAMLAB, words, cwd);
}

export function contentsOf(site: string): Contents {
  const script = readFileSync(join(site, "course.js"), "utf8");
  return JSON.parse(script.slice(script.indexOf("{"), script.lastIndexOf(";"))) as Contents;
}

export function gzippedBytes(site: string): number {
  return Object.values(readTree(site)).reduce((sum, file) => sum + gzipSync(file).length, 0);
}
