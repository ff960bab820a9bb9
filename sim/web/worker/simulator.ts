// One instance of the WebAssembly module, in a worker or in Node.js. engine/host.h lists what
// passes between the two. C's pointers arrive as BigInt.
import type { Files, Kind, Reply, Request, Rooms } from "./protocol.ts";

interface FileSystem {
  mkdirTree(path: string): void;
  chdir(path: string): void;
  writeFile(path: string, content: string | Uint8Array): void;
  readFile(path: string): Uint8Array;
  readdir(path: string): string[];
  unlink(path: string): void;
}

/** The function that Emscripten's own script defines. */
export type CreateModule = (options: {
  instantiateWasm(imports: WebAssembly.Imports, done: (made: WebAssembly.Instance) => void): object;
  stdout(byte: number): void;
  stderr(byte: number): void;
}) => Promise<{ FS: FileSystem }>;

interface Exports {
  memory: WebAssembly.Memory;
  requestRoom(bytes: number): bigint;
  requestAnswer(): bigint;
}

export interface Memory {
  text(address: bigint): string;
  numbers(address: bigint, count: number): Float64Array;
}

export interface Setting {
  createModule: CreateModule;
  module: WebAssembly.Module;
  kit: Files;
  language?: string;
  rooms: Rooms;
  onProgress?: (schedules: number) => void;
  canvasCalls?: (memory: Memory) => WebAssembly.ModuleImports;
}

/** A Lua state needs more memory than was set aside. Start again with these rooms. */
export class Outgrown extends Error {
  readonly rooms: Rooms;

  constructor(rooms: Rooms) {
    super();
    this.rooms = rooms;
  }
}

/** The simulator gave up, with a message for the student. */
export class GaveUp extends Error {}

const USUAL_ROOM_BYTES = 4 << 20;
const WORKING_FOLDER = "/home/web_user";
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

export class Simulator {
  #exports!: Exports;
  #files!: FileSystem;
  #language?: string;
  #printed: { isError: boolean; bytes: number[] }[] = [];

  static async start(setting: Setting): Promise<Simulator> {
    const simulator = new Simulator();
    await simulator.#start(setting);
    return simulator;
  }

  async #start(setting: Setting) {
    const { FS } = await new Promise<{ FS: FileSystem }>((resolve, reject) => {
      const created = setting.createModule({
        instantiateWasm: (imports, done) => {
          for (const [name, call] of Object.entries(this.#hostCalls(setting)))
            imports.env![`host_${name}`] = call;
          WebAssembly.instantiate(setting.module, imports).then((instance) => {
            this.#exports = instance.exports as unknown as Exports;
            done(instance);
          }, reject);
          return {};
        },
        stdout: (byte) => this.#print(false, byte),
        stderr: (byte) => this.#print(true, byte),
      });
      created.then(resolve, reject);
    });
    this.#files = FS;
    this.#language = setting.language;
    for (const [name, content] of Object.entries(setting.kit)) {
      const path = name.startsWith("assets/") ? `/kit/${name}` : `/kit/labs/${name}`;
      FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
      FS.writeFile(path, content);
    }
    FS.chdir(WORKING_FOLDER);
  }

  #hostCalls({ rooms, onProgress, canvasCalls }: Setting): WebAssembly.ModuleImports {
    const memory: Memory = {
      text: (address) => this.#textAt(address),
      numbers: (address, count) =>
        new Float64Array(this.#exports.memory.buffer, Number(address), count),
    };
    return {
      ...canvasCalls?.(memory),
      room: (mostBytes: number) => rooms[mostBytes] ?? USUAL_ROOM_BYTES,
      outgrown: (mostBytes: number, neededBytes: number) => {
        throw new Outgrown({ ...rooms, [mostBytes]: Math.min(mostBytes, 8 * neededBytes) });
      },
      exit: (text: bigint) => {
        throw new GaveUp(memory.text(text).trim());
      },
      now: () => performance.now(),
      progress: (schedules: number) => onProgress?.(schedules),
    };
  }

  #textAt(address: bigint): string {
    const bytes = new Uint8Array(this.#exports.memory.buffer, Number(address));
    return decoder.decode(bytes.subarray(0, bytes.indexOf(0)));
  }

  #print(isError: boolean, byte: number) {
    if (this.#printed.at(-1)?.isError !== isError) this.#printed.push({ isError, bytes: [] });
    this.#printed.at(-1)?.bytes.push(byte);
  }

  /** Empties the working folder, and returns what was in it besides the request's own files. */
  #takeSaved(given: Files): Reply["saved"] {
    const saved: Reply["saved"] = {};
    for (const name of this.#files.readdir(".")) {
      if (name === "." || name === "..") continue;
      if (!Object.hasOwn(given, name)) saved[name] = this.#files.readFile(name);
      this.#files.unlink(name);
    }
    return saved;
  }

  /** If this throws, the instance is of no more use. */
  ask<K extends Kind>({ kind, fields, files = {} }: Request<K>): Reply<K> {
    for (const [name, content] of Object.entries(files)) this.#files.writeFile(name, content);
    const asked = new TextEncoder().encode(
      JSON.stringify({ kind, language: this.#language, ...fields }) + "\0",
    );
    const room = Number(this.#exports.requestRoom(asked.length));
    new Uint8Array(this.#exports.memory.buffer).set(asked, room);
    const reply = JSON.parse(this.#textAt(this.#exports.requestAnswer())) as Reply<K>;
    const printed = this.#printed
      .splice(0)
      .map(({ isError, bytes }) => ({ isError, text: decoder.decode(new Uint8Array(bytes)) }));
    return { ...reply, printed, saved: this.#takeSaved(files) };
  }
}
