// Every word of the page's own comes through here, as base/say.h does it for the C: a whole
// sentence, with named places. A place's value is put in as it is.
import { translation } from "./site.ts";

export type Places = Record<string, string | number>;

export function say(sentence: string, places: Places = {}): string {
  const { sentences = {} } = translation ?? {};
  const translated = Object.hasOwn(sentences, sentence) ? sentences[sentence]! : sentence;
  return translated.replace(/\{(\w+)\}/g, (whole, name: string) =>
    Object.hasOwn(places, name) ? String(places[name]) : whole,
  );
}

/** The sentence that suits the count, which is its place {count}. */
export function sayForCount(count: number, one: string, many: string, places: Places = {}): string {
  return say(count === 1 ? one : many, { count, ...places });
}
