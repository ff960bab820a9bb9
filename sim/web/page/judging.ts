// Running and checking the answer in the editor, and the panel that shows what came of it.
import type { Checked, Lab } from "../worker/protocol.ts";
import { button, type Child, element, fill } from "./dom.ts";
import type { Editor } from "./editor.ts";
import { Cancelled, checker } from "./engine.ts";
import { copyLink, type Replay } from "./link.ts";
import { messageOf } from "./notices.ts";
import {
  blamedLines,
  renderOutput,
  renderVerdict,
  type ResultActions,
  scoreSentence,
} from "./result.ts";
import { say, sayForCount } from "./say.ts";
import { openViewer } from "./viewer.ts";

export function watch(lab: Lab, answer: string, replay?: Replay) {
  const atTrouble = replay !== undefined && replay.step === undefined;
  openViewer({
    view: { what: lab.name, file: lab.answerFile, ...replay, atTrouble },
    files: { [lab.answerFile]: answer },
    shared: { lab: lab.name, answer },
  });
}

interface Options {
  lab: Lab;
  editor: Editor;
  goTo: (line: number) => void;
  onVerdict: (answer: string, checked: Checked) => void;
  onward: () => Child;
}

export class Judging {
  readonly panel: HTMLElement;
  /** For a screen reader, which would otherwise read the whole panel or none of it. */
  readonly announcer = element("p", { class: "unseen", role: "status" });
  readonly #options: Options;
  readonly #body = element(
    "div",
    "result",
    element("p", "quiet", say("Run shows what your answer does. Check gives the verdict.")),
  );
  readonly #stale = element(
    "p",
    { class: "stale", hidden: true },
    say("Your answer has changed since this. Check it again."),
  );
  #answer?: string; // that the panel is about
  #attempt = 0;

  constructor(options: Options) {
    this.#options = options;
    this.panel = element("div", "panel", this.#stale, this.#body);
  }

  noteEdit() {
    this.#stale.hidden = this.#answer === undefined || this.#answer === this.#options.editor.text;
  }

  check() {
    const { lab, onVerdict, onward } = this.#options;
    return this.#judge(say("Checking…"), async (answer, actions, progress) => {
      const onProgress = (count: number) => {
        progress.textContent = sayForCount(
          count,
          "{count} schedule played",
          "{count} schedules played",
        );
      };
      const fields = { lab: lab.name, file: lab.answerFile };
      const files = { [lab.answerFile]: answer };
      const checked = await checker.value({ kind: "check", fields, files }, { onProgress });
      onVerdict(answer, checked);
      const failure = checked.verdict.checks[checked.telling]?.message ?? "";
      this.announcer.textContent = `${scoreSentence(checked)}\n${failure}`;
      return renderVerdict(checked, actions, onward());
    });
  }

  run() {
    const { lab } = this.#options;
    return this.#judge(say("Running…"), async (answer, actions) => {
      const fields = { words: ["run", lab.name, lab.answerFile] };
      const { printed } = await checker.ask({
        kind: "verb",
        fields,
        files: { [lab.answerFile]: answer },
      });
      const remarks = printed.filter(({ isError }) => isError).map(({ text }) => text);
      actions.mark(blamedLines(remarks.join(""), lab.answerFile));
      this.announcer.textContent = say("The run has ended. Its output is under Result.");
      return renderOutput(printed, actions);
    });
  }

  #actionsFor(answer: string): ResultActions {
    const { lab, editor, goTo } = this.#options;
    return {
      file: lab.answerFile,
      // After an edit the numbers are of other lines, and the old marks have moved with theirs.
      mark: (lines) => editor.text === answer && editor.mark(lines),
      goTo,
      watch: (replay) => watch(lab, answer, replay),
      share: (replay) => void copyLink({ lab: lab.name, answer, replay }),
    };
  }

  async #judge(
    title: string,
    work: (answer: string, actions: ResultActions, progress: Element) => Promise<Child[]>,
  ) {
    const { editor } = this.#options;
    const [answer, attempt] = [editor.text, ++this.#attempt];
    const progress = element("p", "quiet");
    const cancel = button(say("Cancel"), () => checker.cancel(), { icon: "stop" });
    checker.cancel();
    editor.mark([]);
    this.#answer = undefined;
    this.noteEdit();
    this.announcer.textContent = title;
    fill(
      this.#body,
      element(
        "div",
        "working",
        element("h2", {}, title),
        element("progress", { "aria-label": title }),
        progress,
        cancel,
      ),
    );
    let shown: Child[];
    try {
      shown = await work(answer, this.#actionsFor(answer), progress);
    } catch (error) {
      if (attempt !== this.#attempt) return;
      const text = error instanceof Cancelled ? say("Cancelled.") : messageOf(error);
      this.#actionsFor(answer).mark(blamedLines(text, this.#options.lab.answerFile));
      this.announcer.textContent = text;
      shown = [element("pre", error instanceof Cancelled ? "quiet" : "trouble", text)];
    }
    if (attempt !== this.#attempt) return;
    const hadFocus = this.#body.contains(document.activeElement);
    fill(this.#body, ...shown);
    if (hadFocus) this.panel.focus();
    this.panel.scrollTop = 0;
    this.#answer = answer;
    this.noteEdit();
  }
}
