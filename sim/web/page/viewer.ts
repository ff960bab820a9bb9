// The full viewer, over the page: the mouse, keys and touch, and what a canvas cannot do itself.
import type { Files, Frame, ViewEvent, ViewOptions } from "../worker/protocol.ts";
import { button, element, fill } from "./dom.ts";
import { copy, copyLink, type Shared } from "./link.ts";
import { messageOf, openModal } from "./notices.ts";
import { Picture } from "./picture.ts";
import { say } from "./say.ts";

const PIXELS_PER_NOTCH = 60;

/** The browser's names for the keys that type nothing, and the viewer's, which are SDL's. */
const KEY_NAMES: Record<string, string> = {
  ArrowLeft: "Left",
  ArrowRight: "Right",
  ArrowUp: "Up",
  ArrowDown: "Down",
  Enter: "Return",
  Home: "Home",
  End: "End",
  PageUp: "PageUp",
  PageDown: "PageDown",
  Tab: "Tab",
};

export interface Showing {
  view: ViewOptions;
  files?: Files;
  shared?: Shared; // what a link to it holds, besides the replay
  onClose?: () => void;
}

const press = (text: string): ViewEvent => ({ kind: "press", text });
const type = (text: string): ViewEvent => ({ kind: "type", text });

function listenToPointer(picture: Picture) {
  const { canvas } = picture;
  const point = (event: MouseEvent, pressed = false): ViewEvent => ({
    kind: "point",
    ...picture.pixelOf(event),
    pressed,
  });
  canvas.addEventListener("pointermove", (event) => picture.send(point(event)));
  canvas.addEventListener("pointerdown", (event) => {
    if (!event.isPrimary) return;
    canvas.setPointerCapture(event.pointerId);
    picture.send(point(event, event.button === 0));
  });
  canvas.addEventListener("lostpointercapture", () => picture.send({ kind: "release" }));
  canvas.addEventListener("pointerleave", () =>
    picture.send({ kind: "release" }, { kind: "point", x: -1, y: -1, pressed: false }),
  );
  let rolled = 0;
  canvas.addEventListener("wheel", (event) => {
    event.preventDefault();
    rolled -= event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? event.deltaY : event.deltaY * 20;
    const notchesUp = Math.abs(rolled) < PIXELS_PER_NOTCH ? 0 : Math.sign(rolled);
    if (!notchesUp) return;
    rolled = 0;
    picture.send(point(event), { kind: "wheel", notchesUp, zooms: event.ctrlKey });
  });
}

/** Tab picks an actor, so Shift+Tab is the way out to the buttons. */
function listenToKeys(picture: Picture) {
  picture.canvas.addEventListener("keydown", (event) => {
    const { key } = event;
    const isBrowsers = event.ctrlKey || event.metaKey || event.altKey;
    if ((isBrowsers && !event.getModifierState("AltGraph")) || (key === "Tab" && event.shiftKey))
      return;
    if (Object.hasOwn(KEY_NAMES, key)) picture.send(press(KEY_NAMES[key]!));
    else if (key.length === 1) picture.send(type(key));
    else return;
    event.preventDefault();
  });
}

/** The viewer's prompt is typed into a real field, so that a touch keyboard and an IME work. */
function promptField(picture: Picture): HTMLInputElement {
  const label = say("A command to send at this step");
  const field = element("input", {
    class: "viewer-prompt",
    hidden: true,
    "aria-label": label,
    placeholder: label,
    autocapitalize: "off",
    autocomplete: "off",
    spellcheck: "false",
  });
  let last = "";
  const tell = () => picture.send({ kind: "prompt", text: field.value.toWellFormed() });
  field.addEventListener("input", tell);
  field.addEventListener("keydown", (event) => {
    if (event.isComposing || (event.key !== "Enter" && event.key !== "ArrowUp")) return;
    event.preventDefault();
    if (event.key === "Enter") {
      [last, field.value] = [field.value, ""];
      picture.send(press("Return"));
    } else {
      field.value = last;
      tell();
    }
  });
  return field;
}

function stepButtons(picture: Picture): HTMLElement {
  const sending = (label: string, icon: string, event: ViewEvent) =>
    button(label, () => picture.send(event), { icon, look: "bare" });
  return element(
    "div",
    "viewer-steps",
    sending(say("Step back"), "back", press("Left")),
    sending(say("Play or stop"), "play", press(" ")),
    sending(say("Step forward"), "forward", press("Right")),
    sending(say("To the failed check or the error"), "warning", press("f")),
    sending(say("Crash an actor here"), "bolt", press("c")),
    sending(say("Take the last fork back"), "undo", press("u")),
    sending(say("Type a command"), "prompt", press(":")),
  );
}

function tellStep({ step, lastStep, sentence, notice }: Frame): string {
  return notice ?? say("Step {step} of {last}. {sentence}", { step, last: lastStep, sentence });
}

export function openViewer({ view, files, shared, onClose }: Showing) {
  let shown: Frame | undefined;
  const told = element("p", { class: "viewer-told", role: "status" }, say("Playing the run…"));

  const onFrame = (frame: Frame) => {
    shown = frame;
    if (told.textContent !== tellStep(frame)) told.textContent = tellStep(frame);
    picture.canvas.style.cursor = frame.canClick ? "pointer" : "";
    if (field.hidden !== (frame.prompt === undefined)) {
      field.hidden = frame.prompt === undefined;
      field.value = frame.prompt ?? "";
      (field.hidden ? picture.canvas : field).focus();
    }
    if (frame.copied) void copy(frame.copied);
    if (frame.quit) dialog.close();
  };
  const onError = (error: unknown) => {
    fill(stage, element("pre", { class: "trouble", role: "alert" }, messageOf(error)));
    fill(told);
    shown = undefined;
    close.focus();
  };
  const picture = new Picture({ view, files, onFrame, onError });
  const share = async () => {
    if (!shown || !shared) return;
    await copyLink({ ...shared, replay: await picture.replay() });
  };
  const toggleFullScreen = (): Promise<void> =>
    document.fullscreenElement ? document.exitFullscreen() : whole.requestFullscreen();

  const field = promptField(picture);
  const close = button(say("Close"), () => dialog.close(), { icon: "back" });
  const stage = element("div", "viewer-stage", picture.canvas);
  const whole = element(
    "div",
    "viewer-whole",
    element(
      "div",
      "viewer-bar",
      close,
      field,
      element("span", "spring"),
      shared && button(say("Copy a link to this step"), share, { icon: "fork" }),
      document.fullscreenEnabled &&
        button(say("Full screen"), toggleFullScreen, { look: "wide-only" }),
    ),
    stage,
    told,
    stepButtons(picture),
  );
  const dialog = element("dialog", { class: "viewer", "aria-label": say("Viewer") }, whole);

  picture.canvas.tabIndex = 0;
  picture.canvas.setAttribute("role", "application");
  picture.canvas.setAttribute(
    "aria-label",
    say(
      "The run. Left and Right step, Space plays, F goes to the failure, C crashes an actor, and Shift+Tab reaches the buttons.",
    ),
  );
  listenToPointer(picture);
  listenToKeys(picture);
  dialog.addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || event.isComposing || !shown?.hasOpen) return;
    event.preventDefault();
    picture.send(press("Escape"));
  });
  dialog.addEventListener("close", () => {
    picture.end();
    onClose?.();
  });
  openModal(dialog);
  picture.canvas.focus();
}
