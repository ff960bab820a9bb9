// The viewer's picture on a canvas. The viewer itself is in a worker: each request tells it what
// was done and how much time has passed, and its reply is the next picture.
import type { Files, Frame, ViewEvent, ViewOptions } from "../worker/protocol.ts";
import { element } from "./dom.ts";
import { Cancelled, Engine } from "./engine.ts";
import { isDark, setDark, themeEvents } from "./theme.ts";

/** A narrow picture is drawn larger and shown smaller, since the viewer crops below half size. */
const LEAST_PIXELS = 800;

export interface PictureOptions {
  view: ViewOptions;
  files?: Files;
  onFrame: (frame: Frame) => void;
  onError: (error: unknown) => void;
}

export class Picture {
  readonly canvas = element("canvas", "picture");
  readonly #engine = new Engine();
  readonly #options: PictureOptions;
  readonly #ended = new AbortController();
  #events: ViewEvent[] = [];
  #isBusy = false;
  #isWanted = false;
  #isInSight = true;
  #timer?: ReturnType<typeof setTimeout>;
  #drawnAt = performance.now();
  #density = 1;

  constructor(options: PictureOptions) {
    this.#options = options;
    const { signal } = this.#ended;
    const { view, files } = options;
    const size = new ResizeObserver(() => this.#wantFrame());
    const sight = new IntersectionObserver((entries) => {
      this.#isInSight = entries.at(-1)!.isIntersecting;
      this.#wantFrame();
    });
    for (const observer of [size, sight]) {
      observer.observe(this.canvas);
      signal.addEventListener("abort", () => observer.disconnect());
    }
    themeEvents.addEventListener("change", () => this.#wantFrame(), { signal });
    addEventListener("resize", () => this.#wantFrame(), { signal }); // as when the density changes
    this.#engine
      .value({ kind: "viewOpen", fields: view, files }, { session: "begins" })
      .catch((error) => this.#fail(error));
  }

  end() {
    this.#ended.abort();
    clearTimeout(this.#timer);
    this.#engine.end();
  }

  send(...events: ViewEvent[]) {
    this.#events.push(...events);
    this.#wantFrame();
  }

  /** The token and the step of what is shown, forks and all. */
  replay() {
    return this.#engine.value({ kind: "viewReplay", fields: {} });
  }

  /** Where the pointer is, in the picture's pixels. */
  pixelOf({ clientX, clientY }: MouseEvent) {
    const { left, top } = this.canvas.getBoundingClientRect();
    return { x: (clientX - left) * this.#density, y: (clientY - top) * this.#density };
  }

  #fail(error: unknown) {
    if (this.#ended.signal.aborted || error instanceof Cancelled) return;
    this.end();
    this.#options.onError(error);
  }

  #wantFrame() {
    this.#isWanted = true;
    if (this.#isBusy || !this.#isInSight) return;
    this.#isBusy = true;
    requestAnimationFrame(() => {
      this.#isWanted = false;
      this.#draw().then(
        () => {
          this.#isBusy = false;
          if (this.#isWanted) this.#wantFrame();
        },
        (error) => this.#fail(error),
      );
    });
  }

  async #draw() {
    const box = this.canvas.getBoundingClientRect();
    if (this.#ended.signal.aborted || box.width < 1 || box.height < 1) return;
    const density = (this.#density = Math.max(devicePixelRatio, LEAST_PIXELS / box.width));
    const [width, height] = [Math.round(box.width * density), Math.round(box.height * density)];
    const [start, dark] = [performance.now(), isDark()];
    const fields = {
      ...{ width, height, density, dark },
      elapsedMs: start - this.#drawnAt,
      fullScreen: Boolean(document.fullscreenElement),
      events: this.#events.splice(0),
    };
    this.#drawnAt = start;
    const { value: frame, error, picture } = await this.#engine.ask({ kind: "viewFrame", fields });
    if (!frame || !picture) throw new Error(error);
    if (this.canvas.width !== width) this.canvas.width = width;
    if (this.canvas.height !== height) this.canvas.height = height;
    this.canvas.getContext("bitmaprenderer")!.transferFromImageBitmap(picture);
    this.canvas.dispatchEvent(new CustomEvent("frame", { detail: performance.now() - start }));
    this.canvas.dataset.step = String(frame.step);

    clearTimeout(this.#timer);
    if (frame.waitMs === 0) this.#isWanted = true;
    if (frame.waitMs > 0) this.#timer = setTimeout(() => this.#wantFrame(), frame.waitMs);
    if (frame.dark !== dark) setDark(frame.dark);
    this.#options.onFrame(frame);
  }
}
