// A worker. It gets a Start, then one request at a time. page/engine.ts is the other side.
import { Painter } from "./painter.ts";
import type { FrameOptions, News, Request, Start } from "./protocol.ts";
import { type CreateModule, GaveUp, Outgrown, Simulator } from "./simulator.ts";

declare const createModule: CreateModule;

let started: Promise<Simulator> | undefined;
let painter: Painter;

function tell(news: News, transfer: Transferable[] = []) {
  postMessage(news, { transfer });
}

async function start({ look, ...rest }: Start): Promise<Simulator> {
  painter = new Painter(look);
  return Simulator.start({
    ...rest,
    createModule,
    onProgress: (schedules) => tell({ schedules }),
    canvasCalls: (memory) => painter.calls(memory),
  });
}

function answer(simulator: Simulator, request: Request) {
  const frame = request.kind === "viewFrame" ? (request.fields as FrameOptions) : undefined;
  if (frame) painter.resize(frame.width, frame.height);
  const reply = simulator.ask(request);
  const picture = frame && painter.takePicture();
  tell({ reply: { ...reply, picture } }, picture ? [picture] : []);
}

function tellFailure(error: unknown) {
  if (error instanceof Outgrown) tell({ outgrown: error.rooms });
  else if (error instanceof GaveUp) tell({ broken: error.message, isMessage: true });
  else tell({ broken: String(error), isMessage: false });
}

onmessage = ({ data }: MessageEvent<Start | Request>) => {
  if ("module" in data) started = start(data);
  else started?.then((simulator) => answer(simulator, data)).catch(tellFailure);
};
