// What build/site.ts puts beside the page, in course.js and simulator.js.
import type { Catalog, Lab } from "../worker/protocol.ts";

export interface Demo {
  name: string;
  title: string;
  about: string;
}

export interface Contents extends Catalog {
  demos: Demo[];
  icons: Record<string, string>; // the viewer's, by name
  kit: Record<string, string>; // the files of labs/, with one character for each byte
  digest: string; // changes with anything that a verdict depends on
}

export interface Program {
  worker: string; // its script
  wasm: string; // in base64
}

declare const streamlabContents: Contents;
declare const streamlabProgram: Program;

export const contents = streamlabContents;
export const program = streamlabProgram;

export function findLab(name: string): Lab | undefined {
  return contents.labs.find((lab) => lab.name === name);
}

/** "13" for 13-xclaim, and "" for a lab with no number. */
export function labNumber(lab: Lab): string {
  return /^\d*/.exec(lab.name)![0];
}

export function labAddress(lab: Lab): string {
  return `#/lab/${encodeURIComponent(lab.name)}`;
}
