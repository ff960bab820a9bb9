// The student's work: for each lab an answer, its earlier versions, and its last mark.
import type { Lab, Verdict } from "../worker/protocol.ts";
import { contents, isStarter } from "./site.ts";
import { hasUnsaved, read, readJson, write } from "./storage.ts";

const MOST_VERSIONS = 30;

export interface Version {
  text: string;
  time: number;
}

export interface Mark {
  passed: boolean;
  score: number;
  most: number;
}

/** "edited" is an answer that has not been checked as it now is. */
export type Standing = "untouched" | "edited" | Mark;

export function answerKey(lab: Lab): string {
  return `answer:${lab.answerFile}`;
}

export function answerOf(lab: Lab): string {
  return read(answerKey(lab)) ?? lab.starter;
}

export function hasUnsavedAnswer(): boolean {
  return hasUnsaved("answer:");
}

/** The latest first. */
export function versionsOf(lab: Lab): Version[] {
  return readJson<Version[]>(`versions:${lab.answerFile}`) ?? [];
}

export function keepVersion(lab: Lab, text: string) {
  if (isStarter(lab, text)) return;
  const others = versionsOf(lab).filter((version) => version.text !== text);
  const versions = [{ text, time: Date.now() }, ...others].slice(0, MOST_VERSIONS);
  write(`versions:${lab.answerFile}`, JSON.stringify(versions));
}

/** `before` is what the editor held. If another tab has saved since, that text is kept too. */
export function saveTyped(lab: Lab, text: string, before: string) {
  const stored = answerOf(lab);
  if (stored !== before) keepVersion(lab, stored);
  write(answerKey(lab), text);
}

/** Keeps what it replaces as a version, and returns a way back. */
export function replaceAnswer(lab: Lab, text: string): () => void {
  const before = answerOf(lab);
  if (before === text) return () => undefined;
  keepVersion(lab, before);
  write(answerKey(lab), text);
  return () => replaceAnswer(lab, before);
}

interface KeptMark extends Mark {
  text: string;
  digest: string;
}

export function keepMark(lab: Lab, text: string, { passed, score, max_score: most }: Verdict) {
  const kept: KeptMark = { passed, score, most, text, digest: contents.digest };
  write(`mark:${lab.answerFile}`, JSON.stringify(kept));
  if (passed) keepVersion(lab, text);
}

export function standingOf(lab: Lab): Standing {
  const text = answerOf(lab);
  if (isStarter(lab, text)) return "untouched";
  const kept = readJson<KeptMark>(`mark:${lab.answerFile}`);
  return kept?.text === text && kept.digest === contents.digest ? kept : "edited";
}

export function isPassed(lab: Lab): boolean {
  const standing = standingOf(lab);
  return typeof standing === "object" && standing.passed;
}
