// Telling the student something: for a moment, until it is mended, or in a dialog.
import { button, type Child, element, fill, icon } from "./dom.ts";
import { say } from "./say.ts";

const TOAST_MS = 5000;

export const banners = element("div", { class: "banners", role: "alert" });
export const toasts = element("div", { class: "toasts", role: "status" });

/** One with something to do, or with bad news, stays until it is closed or another comes. */
export function toast(text: string, options: { undo?: () => void; isBad?: boolean } = {}) {
  const { undo, isBad } = options;
  const close = (): void => made.remove();
  const undoAndClose = () => {
    close();
    undo?.();
  };
  const made = element(
    "div",
    isBad ? "toast bad" : "toast",
    element("p", {}, text),
    undo && button(say("Undo"), undoAndClose, { icon: "undo" }),
    button(say("Dismiss"), close, { icon: "cross", look: "bare plain" }),
  );
  // All that lies outside an open dialog is out of reach.
  (document.querySelector("dialog[open]:last-of-type") ?? document.body).append(toasts);
  fill(toasts, made);
  if (!undo && !isBad) setTimeout(close, TOAST_MS);
}

export function banner(text: string, ...actions: Child[]): HTMLElement {
  return banners.appendChild(
    element("div", "banner", icon("warning"), element("p", {}, text), ...actions),
  );
}

export function openModal(dialog: HTMLDialogElement) {
  dialog.addEventListener("close", () => {
    document.body.append(toasts);
    dialog.remove();
  });
  document.body.appendChild(dialog).showModal();
}

export function dialog(title: string, ...children: Child[]): HTMLDialogElement {
  const close = button(say("Close"), () => made.close(), { icon: "cross", look: "bare plain" });
  const made: HTMLDialogElement = element(
    "dialog",
    { class: "sheet", "aria-label": title },
    element("div", "sheet-head", element("h2", {}, title), close),
    ...children,
  );
  openModal(made);
  return made;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
