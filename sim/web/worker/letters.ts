// Text on a canvas: how wide it is, where it is cut and where it wraps. As in the native painter,
// it is measured at the size that it will have in pixels, and each line only once.
import type { Look } from "./protocol.ts";

const FAMILY = 'system-ui, "Segoe UI", Roboto, "Noto Sans", sans-serif';
const FIXED_FAMILY = 'Menlo, Consolas, "DejaVu Sans Mono", monospace';
const CACHED_LINES = 5000;

const graphemes = new Intl.Segmenter(undefined, { granularity: "grapheme" });

/** A line may end after a space, and between two characters of Chinese, Japanese or Korean. */
const WIDE = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}";
const WORD = new RegExp(`[${WIDE}]\\p{P}* *|[^ ${WIDE}]+ *| +`, "gu");

function charactersOf(text: string): string[] {
  return Array.from(graphemes.segment(text), ({ segment }) => segment);
}

/** The greatest count, up to `most`, that fits. */
function mostThatFit(most: number, fits: (count: number) => boolean): number {
  let least = 0;
  while (least < most) {
    const middle = Math.ceil((least + most) / 2);
    if (fits(middle)) least = middle;
    else most = middle - 1;
  }
  return least;
}

export class Letters {
  readonly #look: Look;
  readonly #ruler = new OffscreenCanvas(1, 1).getContext("2d")!;
  readonly #widths = new Map<string, number>();
  readonly #shortened = new Map<string, string>();

  constructor(look: Look) {
    this.#look = look;
  }

  face(font: number, scale: number): string {
    const { size, bold, fixed } = this.#look.fonts[font]!;
    return `${bold ? 600 : 400} ${size * scale}px ${fixed ? FIXED_FAMILY : FAMILY}`;
  }

  #remember<T>(cache: Map<string, T>, key: string, find: () => T): T {
    const found = cache.get(key) ?? find();
    if (cache.size >= CACHED_LINES) cache.clear();
    cache.set(key, found);
    return found;
  }

  /** In points. */
  width(text: string, font: number, scale: number): number {
    return this.#remember(this.#widths, `${font} ${scale} ${text}`, () => {
      this.#ruler.font = this.face(font, scale);
      return Math.ceil(this.#ruler.measureText(text).width) / scale;
    });
  }

  #fits(text: string, font: number, most: number, scale: number): boolean {
    return this.width(text, font, scale) <= most + 0.01;
  }

  /** The text as it is drawn: with an ellipsis, if it may be cut and is too long. */
  shorten(text: string, font: number, cut: number, most: number, scale: number): string {
    const { cutEnd, cutMiddle } = this.#look;
    if ((cut !== cutEnd && cut !== cutMiddle) || this.#fits(text, font, most, scale)) return text;
    return this.#remember(this.#shortened, `${font} ${scale} ${cut} ${most} ${text}`, () => {
      const all = charactersOf(text);
      const keeping = (count: number) => {
        const tail = cut === cutMiddle ? Math.ceil(count / 2) : 0;
        return [...all.slice(0, count - tail), "…", ...all.slice(all.length - tail)].join("");
      };
      return keeping(
        mostThatFit(all.length - 1, (count) => this.#fits(keeping(count), font, most, scale)),
      );
    });
  }

  /** As many words as fit, or else as many characters, and at least one. */
  firstLine(text: string, font: number, most: number, scale: number): string {
    const fitting = (parts: string[]) =>
      mostThatFit(parts.length, (count) =>
        this.#fits(parts.slice(0, count).join("").trimEnd(), font, most, scale),
      );
    const words = text.match(WORD) ?? [];
    const count = fitting(words);
    if (count > 0) return words.slice(0, count).join("");
    const characters = charactersOf(words[0] ?? "");
    return characters.slice(0, Math.max(fitting(characters), 1)).join("");
  }
}
