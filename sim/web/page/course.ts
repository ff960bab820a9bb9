// The course, with the student's progress.
import type { Lab } from "../worker/protocol.ts";
import { type Child, element, fill, icon } from "./dom.ts";
import { Cancelled, checker } from "./engine.ts";
import { say } from "./say.ts";
import { contents, labAddress, labNumber } from "./site.ts";
import { onChange } from "./storage.ts";
import { answerOf, isPassed, keepMark, standingOf } from "./work.ts";

function kindOf(lab: Lab): string {
  const words: Record<string, string> = {
    type: say("Type commands"),
    predict: say("Predict replies"),
    code: say("Write a program"),
    break: say("Break a program"),
  };
  return words[lab.kind] ?? lab.kind;
}

function standingSign(lab: Lab): [look: string, ...shown: Child[]] {
  const standing = standingOf(lab);
  if (standing === "untouched") return ["untouched"];
  if (standing === "edited") return ["begun", icon("dot"), say("Begun")];
  if (standing.passed) return ["passed", icon("check"), say("Passed")];
  return [
    "begun",
    icon("dot"),
    say("{score} of {most}", { score: standing.score, most: standing.most }),
  ];
}

function fillCard(card: HTMLElement, lab: Lab) {
  const [look, ...shown] = standingSign(lab);
  card.className = `tile ${look}`;
  fill(
    card,
    element("span", "number", labNumber(lab)),
    element("span", "title", lab.title),
    element("span", "about", kindOf(lab), element("span", "standing", ...shown)),
  );
}

/** Checks, one by one, the answers that have changed since their last verdict. */
function keepMarksFresh(signal: AbortSignal) {
  const tried = new Map<Lab, string>();
  let isBusy = false;
  const assess = async () => {
    const lab = contents.labs.find(
      (each) => standingOf(each) === "edited" && tried.get(each) !== answerOf(each),
    );
    if (!lab || isBusy || signal.aborted || document.hidden) return;
    const [answer, file] = [answerOf(lab), lab.answerFile];
    tried.set(lab, answer);
    isBusy = true;
    try {
      const { verdict } = await checker.value({
        kind: "check",
        fields: { lab: lab.name, file },
        files: { [file]: answer },
      });
      keepMark(lab, answer, verdict);
    } catch (error) {
      if (error instanceof Cancelled) return; // any other leaves the lab as begun
    } finally {
      isBusy = false;
    }
    await assess();
  };
  onChange(() => void assess(), signal);
  document.addEventListener("visibilitychange", () => void assess(), { signal });
  signal.addEventListener("abort", () => checker.cancel());
  void assess();
}

export function courseSection(signal: AbortSignal): HTMLElement {
  const { labs } = contents;
  const cards = labs.map((lab) => element("a", { href: labAddress(lab) }));
  const tally = element("p", "quiet");
  const bar = element("progress", { max: labs.length, "aria-label": say("Labs passed") });
  const show = () => {
    labs.forEach((lab, i) => fillCard(cards[i]!, lab));
    bar.value = labs.filter(isPassed).length;
    tally.textContent = say("{passed} of {all} passed", { passed: bar.value, all: labs.length });
  };
  show();
  onChange(show, signal);
  keepMarksFresh(signal);
  return element(
    "section",
    { id: "course" },
    element("div", "section-head", element("h2", { tabindex: -1 }, say("The course")), bar, tally),
    element("ol", "tiles", ...cards.map((card) => element("li", {}, card))),
  );
}
