// The simulator in Node.js, for building the site and for testing it.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { runInThisContext } from "node:vm";
import type { Files, Kind, Reply, Request, Requests, Rooms } from "../worker/protocol.ts";
import { type CreateModule, Outgrown, Simulator } from "../worker/simulator.ts";

/** Every file under the folder that is not hidden, by its path from there, after `prefix`. */
export function readTree(folder: string, prefix = ""): Record<string, Buffer> {
  const files: Record<string, Buffer> = {};
  for (const name of readdirSync(folder).sort()) {
    const path = join(folder, name);
    if (name.startsWith(".")) continue;
    if (statSync(path).isDirectory()) Object.assign(files, readTree(path, `${prefix}${name}/`));
    else files[prefix + name] = readFileSync(path);
  }
  return files;
}

export class NodeSimulator {
  readonly #module: WebAssembly.Module;
  readonly #createModule: CreateModule;
  readonly #kit: Files;
  readonly #language: string;
  #rooms: Rooms = {};
  #simulator?: Simulator;

  /** `work` has what the linker wrote. Its script expects a worker's `self`. */
  constructor(work: string, kit: Files, language = "en") {
    const script = readFileSync(join(work, "simulator.js"), "utf8");
    const load = runInThisContext(`(self) => {${script}\nreturn createModule}`) as (
      self: object,
    ) => CreateModule;
    this.#createModule = load({ location: { href: "" } });
    this.#module = new WebAssembly.Module(readFileSync(join(work, "simulator.wasm")));
    this.#kit = kit;
    this.#language = language;
  }

  async ask<K extends Kind>(request: Request<K>): Promise<Reply<K>> {
    this.#simulator ??= await Simulator.start({
      createModule: this.#createModule,
      module: this.#module,
      kit: this.#kit,
      language: this.#language,
      rooms: this.#rooms,
    });
    try {
      return this.#simulator.ask(request);
    } catch (error) {
      this.#simulator = undefined;
      if (!(error instanceof Outgrown)) throw error;
      this.#rooms = error.rooms;
      return this.ask(request);
    }
  }

  async value<K extends Kind>(kind: K, fields: Requests[K][0]): Promise<Requests[K][1]> {
    const { value, error } = await this.ask({ kind, fields });
    if (value === undefined) throw new Error(error);
    return value;
  }
}
