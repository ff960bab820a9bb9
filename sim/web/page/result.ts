// A verdict, or a run's output, laid out beside the editor. Its words are the simulator's.
import type { Check, Checked, Reply, Story, StoryStep } from "../worker/protocol.ts";
import { colouredCode } from "./code.ts";
import { button, type Child, element, icon } from "./dom.ts";
import type { LineMark } from "./editor.ts";
import type { Replay } from "./link.ts";
import { say } from "./say.ts";

const MOST_COLOURED_CHARACTERS = 100_000;

export interface ResultActions {
  file: string;
  mark: (lines: LineMark[]) => void;
  goTo: (line: number) => void;
  watch: (replay: Replay) => void;
  share: (replay: Replay) => void;
}

/** The simulator names a place as FILE:LINE. This splits a text into words, line, words, line... */
function splitAtPlaces(text: string, file: string): string[] {
  return text.split(new RegExp(`${file.replace(/[^\w-]/g, (sign) => `[\\${sign}]`)}:(\\d+)`));
}

export function blamedLines(text: string, file: string): LineMark[] {
  return splitAtPlaces(text, file)
    .filter((_, i) => i % 2)
    .map((line): LineMark => ({ line: Number(line), look: "wrong" }))
    .reverse();
}

/** Each place becomes a way to its line. */
function withPlaces(text: string, { file, goTo }: ResultActions): Child[] {
  return splitAtPlaces(text, file).map((part, i) =>
    i % 2 ? button(`${file}:${part}`, () => goTo(Number(part)), { look: "place" }) : part,
  );
}

/** A message quotes code on indented lines. */
function message(text: string, actions: ResultActions): HTMLElement {
  const parts = text
    .split(/((?:^ {2}.*\n?)+)/m)
    .map((part, i) =>
      i % 2
        ? element("pre", {}, part.trimEnd())
        : part.trim() !== "" && element("p", {}, ...withPlaces(part.trim(), actions)),
    );
  return element("div", "message", ...parts);
}

function diff(text: string): HTMLElement {
  const looks: Record<string, string> = { "-": "expected", "+": "actual" };
  const lines = text.trimEnd().split("\n");
  return element(
    "pre",
    "diff",
    ...lines.map((line) => element("span", looks[line[0] ?? ""] ?? "", `${line}\n`)),
  );
}

function linesOf(check: Check, story: Story, file: string): LineMark[] {
  const told = story.steps.map(({ line }): LineMark => ({ line, look: "story" }));
  return [...told, ...blamedLines(check.message, file), { line: story.line, look: "wrong" }];
}

function storyRow(step: StoryStep, token: string, lines: LineMark[], actions: ResultActions) {
  const watch = () => actions.watch({ token, step: step.number });
  const row = element(
    "li",
    step.isFault ? "step fault" : "step",
    element("span", "time", say("{seconds} s", { seconds: (step.timeMs / 1000).toFixed(3) })),
    element(
      "span",
      "what",
      step.sentence,
      step.command !== "" && element("code", {}, step.command),
    ),
    step.line > 0
      ? button(say("line {line}", { line: step.line }), () => actions.goTo(step.line), {
          look: "small plain",
        })
      : element("span"),
    button(say("Watch this step"), watch, { icon: "play", look: "bare small plain" }),
  );
  for (const kind of ["pointerenter", "focusin"])
    row.addEventListener(kind, () => actions.mark([...lines, { line: step.line, look: "now" }]));
  return row;
}

function checkHead(tag: "summary" | "div", check: Check, showsPoints: boolean): HTMLElement {
  const [look, sign, word] = !check.judged
    ? ["unjudged", "dash", say("Not judged:")]
    : check.passed
      ? ["passed", "check", say("Passed:")]
      : ["failed", "cross", say("Failed:")];
  return element(
    tag,
    `check-head ${look}`,
    icon(sign),
    element("span", "unseen", word),
    element("span", "title", check.title),
    showsPoints &&
      check.judged &&
      check.max_score > 0 &&
      element("span", "points", `${check.score}/${check.max_score}`),
  );
}

function failure(checked: Checked, index: number, actions: ResultActions): HTMLElement {
  const check = checked.verdict.checks[index]!;
  const story = checked.stories[index]!;
  const token = check.replay;
  const step = story.failingStep || undefined;
  const lines = linesOf(check, story, actions.file);
  const whole = element(
    "details",
    { class: "check failure", open: index === checked.telling },
    checkHead("summary", check, !checked.isWithheld),
    message(check.message, actions),
    check.hint !== undefined && element("p", "hint", say("Hint: {hint}", { hint: check.hint })),
    token !== undefined &&
      element(
        "p",
        "row",
        button(say("Watch it"), () => actions.watch({ token, step }), {
          icon: "play",
          look: "primary",
        }),
        button(say("Copy a link to it"), () => actions.share({ token, step }), { icon: "fork" }),
      ),
    check.diff !== undefined && diff(check.diff),
    token !== undefined &&
      story.steps.length > 1 &&
      element("ol", "story", ...story.steps.map((step) => storyRow(step, token, lines, actions))),
  );
  whole.addEventListener("toggle", () => whole.open && actions.mark(lines));
  return whole;
}

export function scoreSentence({ verdict }: Checked): string {
  const places = { score: verdict.score, most: verdict.max_score };
  return verdict.passed
    ? say("Passed, with {score} of {most} points", places)
    : say("Not yet: {score} of {most} points", places);
}

/** The most telling failure comes first, and open. `onward` is what to do after a pass. */
export function renderVerdict(checked: Checked, actions: ResultActions, onward: Child): Child[] {
  const { verdict, telling } = checked;
  const others = verdict.checks.map((_, i) => i).filter((i) => i !== telling);
  const checks = (telling < 0 ? others : [telling, ...others]).map((i) => {
    const check = verdict.checks[i]!;
    return check.judged && !check.passed
      ? failure(checked, i, actions)
      : element("div", "check", checkHead("div", check, !checked.isWithheld));
  });
  return [
    element(
      "div",
      verdict.passed ? "score passed" : "score failed",
      icon(verdict.passed ? "check" : "cross"),
      element("h2", {}, scoreSentence(checked)),
    ),
    verdict.passed && onward,
    ...checks,
    checked.remark !== "" && element("p", "quiet", checked.remark),
    element("p", "quiet", verdict.coverage),
  ];
}

export function renderOutput(printed: Reply["printed"], actions: ResultActions): Child[] {
  if (printed.length === 0) return [element("p", "quiet", say("The run printed nothing."))];
  const parts = printed.map(({ isError, text }) =>
    isError || text.length > MOST_COLOURED_CHARACTERS
      ? element("span", isError ? "remark" : "", ...withPlaces(text, actions))
      : element("span", {}, ...colouredCode(text, false)),
  );
  return [element("pre", "output", ...parts)];
}
