// What the page can ask of the simulator, and what comes back. engine/request.h is the other side.

export interface Lab {
  name: string; // "13-xclaim"
  title: string;
  kind: string;
  answerFile: string;
  handout: string; // Markdown
  starter: string;
  hints: string[];
  isProgram: boolean;
  hasWorksheet: boolean;
  hasSolution: boolean;
  isPacked: boolean;
}

/** The fonts, inks and icons that a scene names by number. */
export interface Look {
  fonts: { size: number; bold: boolean; fixed: boolean; baseline: number }[];
  inks: { light: string; dark: string }[];
  icons: string[];
  iconGrid: number;
  iconLineWidth: number;
  pageInk: number;
  cutEnd: number;
  cutMiddle: number;
}

export interface Catalog {
  version: string;
  labs: Lab[];
  look: Look;
  courseFile: string;
  mostAnswerBytes: number;
  hungMs: number;
}

/** As `streamlab check --json` prints it. */
export interface Verdict {
  passed: boolean;
  score: number;
  max_score: number;
  schedules: number;
  coverage: string;
  checks: Check[];
}

export interface Check {
  name: string;
  title: string;
  passed: boolean;
  judged: boolean;
  score: number;
  max_score: number;
  message: string;
  replay?: string;
  hint?: string;
  diff?: string;
}

export interface StoryStep {
  number: number;
  timeMs: number;
  line: number; // of the answer, or 0
  sentence: string;
  command: string;
  isFault: boolean;
}

export interface Story {
  steps: StoryStep[];
  line: number; // of the answer, that is to blame; or 0
  failingStep: number; // or 0
}

export interface Checked {
  verdict: Verdict;
  stories: Story[]; // one for each check
  telling: number; // the check whose failure to show first, or -1
  isWithheld: boolean; // the checks that passed have earned no points
  remark: string; // and why
  solution?: string; // Markdown, once it passes
}

export interface ConsoleState {
  text: string;
  prompt: string;
  isOver: boolean;
}

export type ViewEvent =
  | { kind: "press" | "type" | "prompt"; text: string }
  | { kind: "point"; x: number; y: number; pressed: boolean }
  | { kind: "wheel"; notchesUp: number; zooms: boolean }
  | { kind: "release" };

export interface ViewOptions {
  what?: string;
  file?: string;
  token?: string;
  step?: number;
  atTrouble?: boolean;
  noControls?: boolean;
}

export interface FrameOptions {
  width: number;
  height: number;
  density: number;
  elapsedMs: number;
  dark: boolean;
  fullScreen: boolean;
  events: ViewEvent[];
}

export interface Frame {
  waitMs: number; // until the picture changes by itself; -1 for never
  step: number;
  lastStep: number;
  sentence: string;
  notice?: string;
  prompt?: string;
  copied?: string;
  playing: boolean;
  dark: boolean;
  fullScreen: boolean;
  quit: boolean;
  hasOpen: boolean; // Escape has something to close
  canClick: boolean;
}

/** For each kind of request: its fields, and its value. */
export interface Requests {
  warmUp: [object, object];
  catalog: [object, Catalog];
  labFiles: [{ lab: string }, string[]];
  starter: [{ lab: string; seed: number }, string];
  decode: [{ file: string }, { text: string; isExact: boolean }];
  check: [{ lab: string; file: string; schedules?: number }, Checked];
  verb: [{ words: string[] }, { status: number }];
  consoleOpen: [{ lab?: string; example?: string }, ConsoleState];
  consoleType: [{ line: string }, ConsoleState];
  complete: [{ typed: string }, { typed: string; text: string }];
  viewOpen: [ViewOptions, object];
  viewFrame: [FrameOptions, Frame];
  viewReplay: [object, { token: string; step: number }];
}

export type Kind = keyof Requests;
export type Files = Record<string, string | Uint8Array>;

export interface Request<K extends Kind = Kind> {
  kind: K;
  fields: Requests[K][0];
  files?: Files; // in the working folder, for this request only
}

export interface Reply<K extends Kind = Kind> {
  value?: Requests[K][1];
  error?: string;
  printed: { isError: boolean; text: string }[];
  saved: Record<string, Uint8Array>; // files that it wrote
  picture?: ImageBitmap;
}

/** How much memory to set aside for a Lua state, by how much it may come to have. */
export type Rooms = Record<number, number>;

export interface Start {
  module: WebAssembly.Module;
  kit: Files; // by their paths in labs/, or as assets/po/...
  language: string;
  look: Look;
  rooms: Rooms;
}

/** What a worker says. After `outgrown` or `broken` it is of no more use. */
export type News =
  | { reply: Reply }
  | { schedules: number }
  | { outgrown: Rooms }
  | { broken: string; isMessage: boolean };
