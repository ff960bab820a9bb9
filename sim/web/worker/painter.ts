// A scene, drawn on a canvas. view/painter/painter.c does the same with cairo.
import { iconShapes } from "./icons.ts";
import { Letters } from "./letters.ts";
import type { Look } from "./protocol.ts";
import type { Memory } from "./simulator.ts";

export class Painter {
  readonly #canvas = new OffscreenCanvas(1, 1);
  readonly #pen = this.#canvas.getContext("2d", { alpha: false })!;
  readonly #look: Look;
  readonly #letters: Letters;
  #scale = 1;
  #dark = false;
  /** Of the item in hand: its place in pixels, and its top in points. */
  #rect = { x: 0, y: 0, w: 0, h: 0 };
  #top = 0;

  constructor(look: Look) {
    this.#look = look;
    this.#letters = new Letters(look);
  }

  resize(width: number, height: number) {
    if (this.#canvas.width !== width) this.#canvas.width = width;
    if (this.#canvas.height !== height) this.#canvas.height = height;
  }

  takePicture(): ImageBitmap {
    return this.#canvas.transferToImageBitmap();
  }

  /** The functions that engine/canvas.c calls. */
  calls(memory: Memory): WebAssembly.ModuleImports {
    const letters = this.#letters;
    return {
      width: (text: bigint, font: number, cut: number, most: number, scale: number) =>
        letters.width(letters.shorten(memory.text(text), font, cut, most, scale), font, scale),
      line_end: (text: bigint, font: number, most: number, scale: number) =>
        new TextEncoder().encode(letters.firstLine(memory.text(text), font, most, scale)).length,
      begin: this.#begin.bind(this),
      place: this.#place.bind(this),
      box: this.#box.bind(this),
      text: (text: bigint, font: number, cut: number, most: number, ink: number) =>
        this.#text(letters.shorten(memory.text(text), font, cut, most, this.#scale), font, ink),
      icon: this.#icon.bind(this),
      plot: (heights: bigint, count: number, ink: number, softInk: number) =>
        this.#plot(memory.numbers(heights, count), ink, softInk),
      veil: () => this.#cover("rgb(8 13 23 / 0.55)"),
    };
  }

  #colour(ink: number): string {
    return this.#look.inks[ink]![this.#dark ? "dark" : "light"];
  }

  #cover(colour: string) {
    this.#pen.globalAlpha = 1;
    this.#pen.fillStyle = colour;
    this.#pen.fillRect(0, 0, this.#canvas.width, this.#canvas.height);
  }

  #begin(scale: number, dark: number) {
    this.#scale = scale;
    this.#dark = Boolean(dark);
    this.#pen.lineJoin = "round";
    this.#pen.direction = "ltr";
    this.#cover(this.#colour(this.#look.pageInk));
  }

  /** Edges fall between pixels, which keeps them crisp. */
  #place(left: number, top: number, width: number, height: number, fade: number) {
    const pixel = (points: number) => Math.round(points * this.#scale);
    const [x, y] = [pixel(left), pixel(top)];
    const [w, h] = [Math.max(pixel(left + width) - x, 1), Math.max(pixel(top + height) - y, 1)];
    this.#rect = { x, y, w, h };
    this.#top = top;
    this.#pen.globalAlpha = 1 - fade;
  }

  #outline(inset: number, radius: number) {
    const { x, y, w, h } = this.#rect;
    const corner = Math.max(radius * this.#scale - inset, 0);
    this.#pen.beginPath();
    this.#pen.roundRect(x + inset, y + inset, w - 2 * inset, h - 2 * inset, corner);
  }

  #box(fill: number, edge: number, radius: number, thick: number, dashed: number) {
    const pen = this.#pen;
    if (fill) {
      pen.fillStyle = this.#colour(fill);
      this.#outline(0, radius);
      pen.fill();
    }
    if (!edge) return;
    pen.lineWidth = Math.max(Math.round((thick ? 2 : 1) * this.#scale), 1);
    pen.strokeStyle = this.#colour(edge);
    if (dashed) pen.setLineDash([4 * this.#scale]);
    this.#outline(pen.lineWidth / 2, radius);
    pen.stroke();
    if (dashed) pen.setLineDash([]);
  }

  #text(text: string, font: number, ink: number) {
    const baseline = Math.round((this.#top + this.#look.fonts[font]!.baseline) * this.#scale);
    this.#pen.font = this.#letters.face(font, this.#scale);
    this.#pen.fillStyle = this.#colour(ink);
    this.#pen.fillText(text, this.#rect.x, baseline);
  }

  #icon(icon: number, ink: number) {
    const pen = this.#pen;
    const { x, y, w } = this.#rect;
    pen.save();
    pen.translate(x, y);
    pen.scale(w / this.#look.iconGrid, w / this.#look.iconGrid);
    pen.lineCap = "round";
    pen.lineWidth = this.#look.iconLineWidth;
    pen.fillStyle = pen.strokeStyle = this.#colour(ink);
    for (const { path, fills, lineWidth } of iconShapes(this.#look.icons[icon]!)) {
      if (lineWidth) pen.lineWidth = lineWidth;
      if (fills) pen.fill(new Path2D(path));
      else pen.stroke(new Path2D(path));
    }
    pen.restore();
  }

  /** A staircase, since counts jump, with the area under it tinted. */
  #plot(heights: Float64Array, ink: number, softInk: number) {
    const pen = this.#pen;
    const { x, y, w, h } = this.#rect;
    const width = 1.5 * this.#scale;
    const stairs = new Path2D();
    heights.forEach((height, i) => {
      const level = y + h - width / 2 - height * (h - width);
      stairs.lineTo(x + (w * i) / heights.length, level);
      stairs.lineTo(x + (w * (i + 1)) / heights.length, level);
    });
    const area = new Path2D(stairs);
    area.lineTo(x + w, y + h);
    area.lineTo(x, y + h);
    pen.fillStyle = this.#colour(softInk);
    pen.fill(area);
    pen.strokeStyle = this.#colour(ink);
    pen.lineWidth = width;
    pen.stroke(stairs);
  }
}
