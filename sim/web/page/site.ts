// What build/site.ts puts beside the page, in course.js and simulator.js.
import type { Catalog, Lab } from "../worker/protocol.ts";
import { read } from "./storage.ts";

export interface Demo {
  name: string;
  opening: string; // its first line: "Title: what it shows."
}

export interface Translation {
  labs: Lab[];
  sentences: Record<string, string>; // the page's own, by their English
}

export interface Contents extends Catalog {
  translations: Record<string, Translation>; // by language: "zh_CN"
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

export const languages = ["en", ...Object.keys(streamlabContents.translations)];

/** As the browser writes it: "zh-CN". */
export function languageTag(name: string): string {
  return name.replace("_", "-");
}

/** "zh", "zh-SG" and "zh-Hans" all read what "zh_CN" reads, and "zh-TW" does not. */
function languageFor(wish: string): string | undefined {
  const writing = (tag: string) => {
    const { language, script } = new Intl.Locale(tag).maximize();
    return `${language}-${script}`;
  };
  try {
    return languages.find((name) => writing(languageTag(name)) === writing(wish));
  } catch {
    return undefined; // it is no language's tag
  }
}

/** The one that the student chose, or else the browser's. */
export const language =
  languages.find((name) => name === read("language")) ??
  navigator.languages.map(languageFor).find(Boolean) ??
  "en";
export const translation = streamlabContents.translations[language];
export const contents = { ...streamlabContents, labs: translation?.labs ?? streamlabContents.labs };
export const program = streamlabProgram;

export function findLab(name: string): Lab | undefined {
  return contents.labs.find((lab) => lab.name === name);
}

/** In any language. */
export function isStarter(lab: Lab, text: string): boolean {
  return [streamlabContents, ...Object.values(contents.translations)].some(({ labs }) =>
    labs.some(({ name, starter }) => name === lab.name && starter === text),
  );
}

/** "13" for 13-xclaim, and "" for a lab with no number. */
export function labNumber(lab: Lab): string {
  return /^\d*/.exec(lab.name)![0];
}

export function labAddress(lab: Lab): string {
  return `#/lab/${encodeURIComponent(lab.name)}`;
}
