// The simulator, in a worker of its own so that the page never waits for it. It answers one request
// at a time. A worker that is stopped, or breaks, is replaced at the next request.
import type { Kind, News, Reply, Request, Requests, Rooms, Start } from "../worker/protocol.ts";
import { download } from "./dom.ts";
import { say } from "./say.ts";
import { contents, language, program } from "./site.ts";

export class Cancelled extends Error {}

interface Options {
  onProgress?: (schedules: number) => void;
  /** It begins a session, or goes on with one: a new worker has to be asked it again. */
  session?: "begins" | "goes on";
}

export function bytesOf(text: string): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

async function prepare() {
  const kit = Object.entries(contents.kit).map(([path, text]) => [path, bytesOf(text)] as const);
  return {
    module: await WebAssembly.compile(bytesOf(atob(program.wasm))),
    script: URL.createObjectURL(new Blob([program.worker], { type: "text/javascript" })),
    kit: Object.fromEntries(kit),
    language,
  };
}

let prepared: ReturnType<typeof prepare> | undefined;

export class Engine {
  #worker?: Worker;
  #rooms: Rooms = {};
  #session: Request[] = [];
  #queue: Promise<unknown> = Promise.resolve();
  #cancellations = 0;
  #interrupt?: (error: Error) => void;

  ask<K extends Kind>(request: Request<K>, options: Options = {}): Promise<Reply<K>> {
    const cancellations = this.#cancellations;
    const reply = this.#queue.then(() => this.#serve(request, options, cancellations));
    this.#queue = reply.catch(() => undefined);
    return reply;
  }

  /** The reply's value. Its error is thrown. */
  async value<K extends Kind>(request: Request<K>, options?: Options): Promise<Requests[K][1]> {
    const { value, error } = await this.ask(request, options);
    if (value === undefined) throw new Error(error);
    return value;
  }

  /** Starts the worker before it is needed. */
  warmUp() {
    if (!this.#worker) this.ask({ kind: "warmUp", fields: {} }).catch(() => undefined);
  }

  /** Every request so far that has no reply yet fails with Cancelled. */
  cancel() {
    this.#cancellations++;
    this.#interrupt?.(new Cancelled());
  }

  /** Cancels, and gives the worker's memory back. */
  end() {
    this.cancel();
    this.#worker?.terminate();
    this.#worker = undefined;
  }

  async #serve<K extends Kind>(request: Request<K>, options: Options, cancellations: number) {
    const { script, ...shared } = await (prepared ??= prepare());
    if (options.session === "begins") this.#session = [];
    for (;;) {
      if (cancellations !== this.#cancellations) throw new Cancelled();
      const earlier = this.#worker ? [] : this.#session;
      if (!this.#worker) {
        this.#worker = new Worker(script);
        const start: Start = { ...shared, look: contents.look, rooms: this.#rooms };
        this.#worker.postMessage(start);
      }
      let reply: Reply | undefined;
      for (const each of [...earlier, request])
        if (!(reply = await this.#exchange(this.#worker, each, options))) break;
      if (!reply) continue;
      if (options.session && reply.value !== undefined) this.#session.push(request);
      for (const [name, bytes] of Object.entries(reply.saved)) download(name, bytes);
      return reply as Reply<K>;
    }
  }

  /** Undefined if the request has to begin again, in a worker that sets more memory aside. */
  async #exchange(worker: Worker, request: Request, options: Options): Promise<Reply | undefined> {
    // Seconds are counted one by one, so that a laptop's sleep is not taken for silence.
    let silentMs = 0;
    const watch = setInterval(() => {
      if ((silentMs += 1000) <= contents.hungMs) return;
      this.#interrupt?.(
        new Error(
          say(
            "No verdict: one step computed for so long that streamlab gave up. Does a command, or a transaction, walk a great deal of data?",
          ),
        ),
      );
    }, 1000);
    let reply: Reply | undefined;
    try {
      return (reply = await new Promise<Reply | undefined>((resolve, reject) => {
        const broke = (cause: string) =>
          reject(
            new Error(
              say(
                "No verdict: the simulator stopped, perhaps for lack of memory. Your work is safe. The browser says: {cause}",
                { cause },
              ),
            ),
          );
        this.#interrupt = reject;
        worker.onerror = (event) => broke(event.message);
        worker.onmessageerror = (event) => broke(event.type);
        worker.onmessage = ({ data: news }: MessageEvent<News>) => {
          silentMs = 0;
          if ("schedules" in news) options.onProgress?.(news.schedules);
          else if ("reply" in news) resolve(news.reply);
          else if ("outgrown" in news) resolve(void (this.#rooms = news.outgrown));
          else if (news.isMessage) reject(new Error(news.broken));
          else broke(news.broken);
        };
        worker.postMessage(request);
      }));
    } finally {
      clearInterval(watch);
      this.#interrupt = undefined;
      if (!reply) {
        worker.terminate();
        this.#worker = undefined;
      }
    }
  }
}

/** Checks and runs answers. */
export const checker = new Engine();
/** Does the small jobs, which a cancelled check must not take with it. */
export const helper = new Engine();
