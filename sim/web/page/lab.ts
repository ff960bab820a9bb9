// A lab's screen: what there is to read on one side, and the editor and the console on the other.
import type { Checked, Lab } from "../worker/protocol.ts";
import { Console } from "./console.ts";
import { button, type Child, element, fill, icon, menu } from "./dom.ts";
import { Editor } from "./editor.ts";
import { checker } from "./engine.ts";
import { showHints } from "./hints.ts";
import { Judging, watch } from "./judging.ts";
import { copyLink, type Shared } from "./link.ts";
import { renderMarkdown } from "./markdown.ts";
import { toast } from "./notices.ts";
import { say } from "./say.ts";
import { contents, labAddress, labNumber } from "./site.ts";
import { isSaving, onChange, storageEvents } from "./storage.ts";
import { Tabs } from "./tabs.ts";
import { drawOtherNumbers, reset, showVersions } from "./versions.ts";
import { answerKey, answerOf, keepMark, replaceAnswer, saveTyped } from "./work.ts";

/** On a phone there is room for one pane, so the editor is a tab too. As in style.css. */
const phone = matchMedia("(max-width: 640px), (max-height: 480px)");

type TabName = "handout" | "editor" | "result" | "hints" | "solution";

export class LabScreen {
  readonly element: HTMLElement;
  readonly #lab: Lab;
  readonly #shared?: Shared;
  readonly #editor: Editor;
  readonly #judging: Judging;
  readonly #console: Console;
  readonly #tabs: Tabs<TabName>;
  readonly #drawer = element("details", "drawer");
  readonly #solution = element("div", "panel");

  /** With `shared`, it shows the answer of a link, and stores nothing. */
  constructor(lab: Lab, signal: AbortSignal, shared?: Shared) {
    this.#lab = lab;
    this.#shared = shared;
    this.#console = new Console(lab);
    this.#editor = new Editor({
      file: lab.answerFile,
      text: shared?.answer ?? answerOf(lab),
      isReadOnly: Boolean(shared),
      onTyped: (text, before) => shared ?? saveTyped(lab, text, before),
    });
    this.#judging = new Judging({
      lab,
      editor: this.#editor,
      goTo: (line) => {
        this.#showEditor();
        this.#editor.goTo(line);
      },
      onVerdict: (answer, checked) => this.#noteVerdict(answer, checked),
      onward: () => this.#onward(),
    });

    const work = element(
      "section",
      { class: "work", "aria-label": say("Your answer") },
      this.#fileCard(signal),
      this.#fillDrawer(),
    );
    const hints = element("div", "panel");
    const tabs = {
      handout: { label: say("Handout"), panel: this.#handout() },
      editor: { label: say("Editor"), panel: work, look: "phone-only" },
      result: { label: say("Result"), panel: this.#judging.panel },
      hints: lab.hints.length ? { label: say("Hints"), panel: hints } : undefined,
      solution: lab.hasSolution ? { label: say("Solution"), panel: this.#solution } : undefined,
    };
    const reading = element("section", {
      class: "reading card",
      "aria-label": say("Handout and result"),
    });
    this.#tabs = new Tabs<TabName>(
      say("What to read"),
      tabs,
      (name) => (reading.dataset.tab = name),
    );
    reading.append(this.#tabs.list);
    for (const tab of [tabs.handout, tabs.result, tabs.hints, tabs.solution]) {
      if (!tab) continue;
      Object.assign(tab.panel, { role: "tabpanel", ariaLabel: tab.label, tabIndex: 0 });
      reading.append(tab.panel);
    }
    this.element = element(
      "div",
      "lab",
      this.#bar(),
      shared && this.#sharedNote(shared),
      element("div", "panes", reading, work),
      this.#judging.announcer,
    );

    showHints(lab, hints);
    this.#showSolution();
    this.#tabs.show("handout");
    this.#listen(signal);
    checker.warmUp();
  }

  #listen(signal: AbortSignal) {
    const follow = () => {
      if (!this.#shared) this.#editor.show(answerOf(this.#lab));
      this.#judging.noteEdit();
    };
    onChange((key) => key === answerKey(this.#lab) && follow(), signal);
    addEventListener("pageshow", follow, { signal }); // a page that was put aside heard nothing
    addEventListener("keydown", (event) => this.#press(event), { signal });
    phone.addEventListener("change", () => this.#tabs.show("handout"), { signal });
    signal.addEventListener("abort", () => {
      checker.cancel();
      this.#console.end();
      this.#editor.end();
    });
  }

  #press(event: KeyboardEvent) {
    if (!(event.ctrlKey || event.metaKey) || document.querySelector("dialog[open]")) return;
    if (event.key === "Enter") this.#judge(event.shiftKey ? "run" : "check");
    else if (event.key === "s" && isSaving()) toast(say("Your answer is saved as you type."));
    else return;
    event.preventDefault();
  }

  #judge(how: "run" | "check") {
    this.#tabs.show("result");
    void this.#judging[how]();
  }

  #showEditor() {
    if (phone.matches) this.#tabs.show("editor");
  }

  #verbs() {
    return {
      run: { label: say("Run"), icon: "prompt", act: () => this.#judge("run") },
      view: { label: say("Watch"), icon: "play", act: () => watch(this.#lab, this.#editor.text) },
      check: { label: say("Check"), icon: "check", act: () => this.#judge("check") },
    };
  }

  #handout(): HTMLElement {
    const runExample = (example: string) => {
      this.#showEditor();
      this.#drawer.open = true;
      this.#console.open({ example });
    };
    const page = renderMarkdown(this.#lab.handout, { runExample, verbs: this.#verbs() });
    page.querySelector(":scope > h1:first-child")?.remove(); // the bar has the title
    return element("div", "panel", page);
  }

  #neighbour(by: number): Lab | undefined {
    return contents.labs[contents.labs.indexOf(this.#lab) + by];
  }

  #bar(): HTMLElement {
    const lab = this.#lab;
    const way = (to: Lab | undefined, label: string, sign: string) =>
      to &&
      element(
        "a",
        {
          class: "button bare plain wide-only",
          href: labAddress(to),
          title: label,
          "aria-label": label,
        },
        icon(sign),
      );
    const { run, view, check } = this.#verbs();
    return element(
      "div",
      "lab-bar",
      element("h1", { tabindex: -1 }, element("span", "number", labNumber(lab)), " ", lab.title),
      way(this.#neighbour(-1), say("Previous lab"), "back"),
      way(this.#neighbour(1), say("Next lab"), "forward"),
      element(
        "div",
        "row lab-actions",
        button(run.label, run.act, {
          icon: run.icon,
          tip: say("Play the lab's story on your answer (Ctrl+Shift+Enter)"),
        }),
        button(view.label, view.act, {
          icon: view.icon,
          tip: say("Step through that story in the viewer"),
        }),
        button(check.label, check.act, {
          icon: check.icon,
          look: "primary",
          tip: say("Get the verdict (Ctrl+Enter)"),
        }),
      ),
    );
  }

  #fileCard(signal: AbortSignal): HTMLElement {
    const lab = this.#lab;
    const state = element("span", "saved");
    const showState = () => {
      state.classList.toggle("bad", !isSaving());
      state.textContent = isSaving() ? say("Saved in this browser") : say("Not saved");
    };
    storageEvents.addEventListener("safety", showState, { signal });
    showState();
    const items = () => [
      button(say("Copy a link to this answer"), () =>
        copyLink({ lab: lab.name, answer: this.#editor.text }),
      ),
      button(say("Earlier versions"), () => showVersions(lab)),
      lab.hasWorksheet && button(say("Try other numbers"), () => drawOtherNumbers(lab)),
      button(say("Reset to the starter"), () => reset(lab)),
    ];
    const own = this.#shared ? [] : [state, menu(say("More for this answer"), items)];
    const head = element("div", "card-head", element("h2", "file spring", lab.answerFile), ...own);
    return element("div", "card file-card", head, this.#editor.element);
  }

  #fillDrawer(): HTMLElement {
    const drawer = this.#drawer;
    drawer.classList.add("card");
    drawer.append(
      element("summary", "card-head", icon("prompt"), element("h2", {}, say("Console"))),
      element("div", "row drawer-actions", ...this.#console.buttons),
      this.#console.element,
    );
    drawer.addEventListener("toggle", () => drawer.open && this.#console.focus());
    return drawer;
  }

  #sharedNote({ answer, replay }: Shared): HTMLElement {
    const lab = this.#lab;
    const adopt = () => {
      const undo = replaceAnswer(lab, this.#editor.text);
      location.hash = labAddress(lab);
      toast(say("This is your answer now. Your own is among the earlier versions."), { undo });
    };
    return element(
      "div",
      "shared-note",
      element("p", "spring", say("This answer came in a link. Your own is untouched.")),
      replay &&
        button(say("Watch its replay"), () => watch(lab, answer, replay), {
          icon: "play",
          look: "primary",
        }),
      button(say("Edit it as my answer"), adopt),
      element("a", { class: "button", href: labAddress(lab) }, say("Go to my answer")),
    );
  }

  #noteVerdict(answer: string, checked: Checked) {
    if (this.#shared) return;
    keepMark(this.#lab, answer, checked.verdict);
    if (checked.solution) this.#showSolution(checked.solution);
  }

  #showSolution(page?: string) {
    if (page) {
      fill(this.#solution, renderMarkdown(page));
      this.#solution.querySelector("h1")?.remove();
      return;
    }
    const check = this.#verbs().check;
    fill(
      this.#solution,
      element(
        "p",
        "quiet",
        say("Once your own answer passes, a model answer is here, and why it works."),
      ),
      button(check.label, check.act, { icon: check.icon }),
    );
  }

  #onward(): Child {
    if (this.#shared) return undefined;
    const next = this.#neighbour(1);
    return element(
      "p",
      "row",
      element(
        "a",
        { class: "button primary", href: next ? labAddress(next) : "#/course" },
        next ? say("Next: {title}", { title: next.title }) : say("See the whole course"),
        icon("forward"),
      ),
      this.#lab.hasSolution &&
        button(say("Compare with the solution"), () => this.#tabs.show("solution")),
    );
  }
}
