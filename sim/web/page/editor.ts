// The editor, and the marks that a verdict puts on its lines.
import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import { EditorState, StateEffect, StateField, Transaction } from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  EditorView,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";
import { languageOf } from "./code.ts";
import { say } from "./say.ts";

/** A line is blamed for an error, or is one of a story's, or is that of the step in hand. */
export interface LineMark {
  line: number;
  look: "wrong" | "story" | "now";
}

const setMarks = StateEffect.define<DecorationSet>();

const marks = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (old, change) =>
    change.effects.findLast((effect) => effect.is(setMarks))?.value ?? old.map(change.changes),
  provide: (field) => EditorView.decorations.from(field),
});

/** The words of CodeMirror's own search panel. */
function phrases() {
  return EditorState.phrases.of({
    Find: say("Find"),
    Replace: say("Replace with"),
    next: say("Next"),
    previous: say("Previous"),
    all: say("All"),
    "match case": say("Match case"),
    regexp: say("Pattern"),
    "by word": say("Whole words"),
    replace: say("Replace"),
    "replace all": say("Replace all"),
    close: say("Close"),
    "Go to line": say("Go to line"),
    go: say("Go"),
  });
}

interface Options {
  file: string;
  text: string;
  isReadOnly: boolean;
  onTyped: (text: string, before: string) => void;
}

export class Editor {
  readonly #view: EditorView;

  constructor({ file, text, isReadOnly, onTyped }: Options) {
    const isLua = file.endsWith(".lua");
    const label = say("{file}. To leave the editor, press Escape and then Tab.", { file });
    this.#view = new EditorView({
      doc: text,
      extensions: [
        [lineNumbers(), highlightActiveLineGutter(), highlightSpecialChars(), history(), marks],
        [languageOf(isLua), syntaxHighlighting(classHighlighter), highlightSelectionMatches()],
        isLua ? [indentOnInput(), bracketMatching(), closeBrackets()] : [],
        keymap.of([
          ...closeBracketsKeymap,
          ...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"), // that checks
          ...searchKeymap,
          ...historyKeymap,
          indentWithTab,
        ]),
        phrases(),
        EditorState.readOnly.of(isReadOnly),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": label, tabindex: "0" }),
        EditorView.updateListener.of(({ docChanged, transactions, state, startState }) => {
          if (docChanged && !transactions.every((each) => each.annotation(Transaction.remote)))
            onTyped(state.doc.toString(), startState.doc.toString());
        }),
      ],
    });
  }

  get element(): HTMLElement {
    return this.#view.dom;
  }

  get text(): string {
    return this.#view.state.doc.toString();
  }

  /** For text that is stored already. Only what differs is changed, so the cursor stays. */
  show(text: string) {
    const old = this.text;
    if (text === old) return;
    const shorter = Math.min(old.length, text.length);
    let [head, tail] = [0, 0];
    while (head < shorter && old[head] === text[head]) head++;
    while (tail < shorter - head && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
    this.#view.dispatch({
      changes: { from: head, to: old.length - tail, insert: text.slice(head, text.length - tail) },
      annotations: Transaction.remote.of(true),
    });
  }

  /** The last of them is brought into view. */
  mark(lines: LineMark[]) {
    const { doc } = this.#view.state;
    const ranges = lines
      .filter(({ line }) => line >= 1 && line <= doc.lines)
      .map(({ line, look }) =>
        Decoration.line({ class: `line-${look}` }).range(doc.line(line).from),
      );
    const last = ranges.at(-1);
    this.#view.dispatch({
      effects: [
        setMarks.of(Decoration.set(ranges, true)),
        ...(last ? [EditorView.scrollIntoView(last.from, { yMargin: 48 })] : []),
      ],
    });
  }

  goTo(line: number) {
    const { doc } = this.#view.state;
    const anchor = doc.line(Math.max(1, Math.min(line, doc.lines))).from;
    this.#view.dispatch({ selection: { anchor }, scrollIntoView: true });
    this.#view.focus();
  }

  end() {
    this.#view.destroy();
  }
}
