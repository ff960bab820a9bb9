// The console: a line to type in, its history, and what the session has said.
import type { ConsoleState, Lab, Requests } from "../worker/protocol.ts";
import { colouredCode } from "./code.ts";
import { button, type Child, element, fill } from "./dom.ts";
import { Cancelled, Engine } from "./engine.ts";
import { messageOf } from "./notices.ts";
import { say } from "./say.ts";
import { readJson, write } from "./storage.ts";

const HISTORY_LINES = 200;
const MOST_SHOWN_BLOCKS = 500;
const MOST_SHOWN_CHARACTERS = 100_000;

function history(): string[] {
  return readJson<string[]>("history") ?? [];
}

export class Console {
  readonly element: HTMLElement;
  readonly buttons: Child[];
  readonly #engine = new Engine();
  readonly #log = element("div", { class: "console-log", role: "log" });
  readonly #prompt = element("span", "tok-meta", "> ");
  readonly #field = element("input", {
    "aria-label": say("A Redis command"),
    placeholder: say("Type a command, or help. Tab completes."),
    autocapitalize: "off",
    autocomplete: "off",
    autocorrect: "off",
    spellcheck: "false",
  });
  #isOpen = false;
  /** How far back in the history the line is from, and what was typed before going there. */
  #back = 0;
  #draft = "";

  constructor(lab?: Lab) {
    const line = element("label", "console-line", this.#prompt, this.#field);
    this.element = element("div", "console", this.#log, line);
    const small = { look: "small plain" };
    this.buttons = [
      lab &&
        !lab.hasWorksheet &&
        button(say("Load this lab's data"), () => this.open({ lab: lab.name }), small),
      button(say("Start empty"), () => this.open({}), small),
    ];
    this.#field.addEventListener("keydown", (event) => this.#press(event));
    this.#field.addEventListener("paste", (event) => this.#paste(event));
    this.element.addEventListener("click", () => getSelection()?.isCollapsed && this.focus());
  }

  focus() {
    this.#field.focus();
  }

  end() {
    this.#engine.end();
  }

  /** Begins a new session, in place of any that is still at work. */
  open(fields: Requests["consoleOpen"][0]) {
    this.#engine.cancel();
    this.#isOpen = true;
    fill(this.#log);
    this.#show(this.#engine.value({ kind: "consoleOpen", fields }, { session: "begins" }));
    this.focus();
  }

  #append(text: string, look = "") {
    if (!text) return;
    const shown = text.slice(0, MOST_SHOWN_CHARACTERS).trimEnd();
    this.#log.append(element("pre", look, ...(look ? [shown] : colouredCode(shown, false))));
    if (text.length > MOST_SHOWN_CHARACTERS)
      this.#append(say("# The rest of this reply is too long to show."));
    while (this.#log.childElementCount > MOST_SHOWN_BLOCKS) this.#log.firstElementChild?.remove();
    this.element.scrollTop = this.element.scrollHeight;
  }

  /** The echo waits for its reply, so that pasted lines and their replies take turns. */
  #show(reply: Promise<ConsoleState>, typed?: string) {
    const echo = () => typed !== undefined && this.#append(this.#prompt.textContent + typed);
    reply.then(
      ({ text, prompt, isOver }) => {
        echo();
        this.#append(text);
        this.#prompt.textContent = prompt;
        if (isOver) this.open({});
      },
      (error) => {
        if (error instanceof Cancelled) return;
        echo();
        this.#append(messageOf(error), "tok-invalid");
      },
    );
  }

  #send(typed: string) {
    const line = typed.toWellFormed();
    if (!line.trim()) return;
    if (!this.#isOpen) this.open({});
    const others = history().filter((earlier) => earlier !== line);
    if (line.length <= 1000)
      write("history", JSON.stringify([line, ...others].slice(0, HISTORY_LINES)));
    this.#back = 0;
    this.#show(
      this.#engine.value({ kind: "consoleType", fields: { line } }, { session: "goes on" }),
      line,
    );
  }

  #recall(by: number) {
    if (this.#back === 0) this.#draft = this.#field.value;
    const lines = [this.#draft, ...history()];
    this.#back = Math.max(0, Math.min(this.#back + by, lines.length - 1));
    this.#field.value = lines[this.#back]!;
  }

  async #complete() {
    const { value, selectionStart } = this.#field;
    const before = value.slice(0, selectionStart ?? undefined);
    if (!this.#isOpen) this.open({});
    const { typed, text } = await this.#engine.value({
      kind: "complete",
      fields: { typed: before },
    });
    if (this.#field.value !== value) return;
    this.#field.setRangeText(typed, 0, before.length, "end");
    this.#append(text);
  }

  /** On an empty line, Tab moves on as it does anywhere else. */
  #press(event: KeyboardEvent) {
    if (event.isComposing || event.ctrlKey || event.metaKey) return;
    if (event.key === "Enter") {
      this.#send(this.#field.value);
      this.#field.value = "";
    } else if (event.key === "ArrowUp" || event.key === "ArrowDown") {
      this.#recall(event.key === "ArrowUp" ? 1 : -1);
    } else if (event.key === "Tab" && !event.shiftKey && this.#field.value) {
      this.#complete().catch(() => undefined);
    } else {
      return;
    }
    event.preventDefault();
  }

  /** As in a terminal, each whole line is sent, and the last is left to be finished. */
  #paste(event: ClipboardEvent) {
    const pasted = event.clipboardData?.getData("text") ?? "";
    if (!pasted.includes("\n")) return;
    event.preventDefault();
    const { value, selectionStart, selectionEnd } = this.#field;
    const lines = (value.slice(0, selectionStart!) + pasted + value.slice(selectionEnd!)).split(
      /\r?\n/,
    );
    this.#field.value = lines.pop()!;
    for (const line of lines) this.#send(line);
  }
}
