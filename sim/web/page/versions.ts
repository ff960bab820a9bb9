// Starting a lab again, and going back to an earlier answer. Neither loses the present one.
import type { Lab } from "../worker/protocol.ts";
import { colouredCode } from "./code.ts";
import { button, element } from "./dom.ts";
import { helper } from "./engine.ts";
import { dialog, toast } from "./notices.ts";
import { say } from "./say.ts";
import { replaceAnswer, versionsOf } from "./work.ts";

export function reset(lab: Lab) {
  toast(say("The lab is back at its starter."), { undo: replaceAnswer(lab, lab.starter) });
}

export async function drawOtherNumbers(lab: Lab) {
  const seed = 2 + Math.floor(Math.random() * 100_000);
  const worksheet = await helper.value({ kind: "starter", fields: { lab: lab.name, seed } });
  toast(say("Here are the same problems with other numbers."), {
    undo: replaceAnswer(lab, worksheet),
  });
}

export function showVersions(lab: Lab) {
  const versions = versionsOf(lab).map(({ text, time }) => {
    const restore = () => {
      shown.close();
      toast(say("That version is your answer again."), { undo: replaceAnswer(lab, text) });
    };
    return element(
      "section",
      "version",
      element(
        "div",
        "row",
        element("h3", "spring", new Date(time).toLocaleString()),
        button(say("Restore"), restore, { icon: "undo" }),
      ),
      element("pre", { tabindex: 0 }, ...colouredCode(text.slice(0, 10_000), lab.isProgram)),
    );
  });
  const shown = dialog(
    say("Earlier versions of {file}", { file: lab.answerFile }),
    element(
      "p",
      "quiet",
      say("A version is kept whenever your answer passes, and whenever it is reset or replaced."),
    ),
    ...versions,
  );
}
