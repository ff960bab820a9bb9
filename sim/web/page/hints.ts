// A lab's hints, one at a time. How many were asked for is remembered.
import type { Lab } from "../worker/protocol.ts";
import { button, element, fill } from "./dom.ts";
import { say } from "./say.ts";
import { readJson, write } from "./storage.ts";

export function showHints(lab: Lab, panel: HTMLElement) {
  const key = `hints:${lab.name}`;
  const all = lab.hints.length;
  const count = Math.min(readJson<number>(key) ?? 0, all);
  const showMore = () => {
    write(key, String(count + 1));
    showHints(lab, panel);
    panel.querySelector<HTMLElement>("section:last-of-type")?.focus();
  };
  fill(
    panel,
    count === 0 &&
      element(
        "p",
        "quiet",
        say("Each hint gives away more than the one before. They cost no points."),
      ),
    ...lab.hints
      .slice(0, count)
      .map((hint, i) =>
        element(
          "section",
          { class: "hint-card", tabindex: -1 },
          element("h2", {}, say("Hint {number} of {all}", { number: i + 1, all })),
          element(/^ {2}/m.test(hint) ? "pre" : "p", {}, hint.trim()),
        ),
      ),
    count < all && button(say("Show hint {number} of {all}", { number: count + 1, all }), showMore),
  );
}
