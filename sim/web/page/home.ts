// The first screen: a demo that plays, the way into the course, and the lectures.
import type { Frame } from "../worker/protocol.ts";
import { courseSection } from "./course.ts";
import { element, fill, icon } from "./dom.ts";
import { messageOf } from "./notices.ts";
import { Picture } from "./picture.ts";
import { say } from "./say.ts";
import { contents, labAddress, labNumber } from "./site.ts";
import { isPassed, standingOf } from "./work.ts";

const FIRST_DEMO = "xclaim";
const REST_BEFORE_AGAIN_MS = 4000;

export function demoFile(name: string): string {
  return `demos/${name}`;
}

function playingDemo(signal: AbortSignal): HTMLElement {
  const told = element("p", "demo-told");
  const toggle = element("button", { type: "button", class: "button bare" });
  let isWanted = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  let again: ReturnType<typeof setTimeout> | undefined;
  let isPlaying = false;

  const pressPlay = () => picture.send({ kind: "press", text: " " });
  const showToggle = () => {
    fill(toggle, icon(isWanted ? "pause" : "play"));
    toggle.ariaLabel = toggle.title = isWanted ? say("Stop the demo") : say("Play the demo");
  };
  const onFrame = (frame: Frame) => {
    isPlaying = frame.playing;
    if (told.textContent !== frame.sentence) told.textContent = frame.sentence;
    clearTimeout(again);
    if (isWanted !== isPlaying)
      again = setTimeout(
        pressPlay,
        isWanted && frame.step === frame.lastStep ? REST_BEFORE_AGAIN_MS : 0,
      );
  };
  const picture = new Picture({
    view: { what: demoFile(FIRST_DEMO), noControls: true },
    onFrame,
    onError: (error) => picture.canvas.replaceWith(element("pre", "trouble", messageOf(error))),
  });
  picture.canvas.setAttribute("role", "img");
  picture.canvas.ariaLabel = say("A worker crashes with a job in hand, and another claims it.");
  toggle.addEventListener("click", () => {
    isWanted = !isWanted;
    showToggle();
    picture.send();
  });
  signal.addEventListener("abort", () => {
    clearTimeout(again);
    picture.end();
  });
  showToggle();
  const open = element(
    "a",
    { class: "button", href: `#/demo/${FIRST_DEMO}` },
    say("Step through it"),
  );
  return element(
    "div",
    "demo card",
    picture.canvas,
    element("div", "demo-foot", toggle, told, open),
  );
}

function invitation(): HTMLElement {
  const { labs } = contents;
  const hasBegun = labs.some((lab) => standingOf(lab) !== "untouched");
  const next = labs.find((lab) => !isPassed(lab)) ?? labs[0]!;
  const places = { lab: labNumber(next) || next.name };
  return element(
    "div",
    "invitation",
    element("h1", { tabindex: -1 }, say("Learn reliable messaging by watching it go wrong")),
    element(
      "p",
      {},
      say(
        "A model of Redis Streams runs in this page, on a clock that you control. Write a worker, and the checker finds the crash that it does not survive.",
      ),
    ),
    element(
      "a",
      { class: "button primary large", href: labAddress(next) },
      hasBegun ? say("Go on with lab {lab}", places) : say("Start with lab {lab}", places),
      icon("forward"),
    ),
    element(
      "p",
      "quiet",
      say("There is nothing to install and no account. Your work stays in this browser."),
    ),
  );
}

function lectures(): HTMLElement {
  const tile = (href: string, sign: string, title: string, about: string) =>
    element(
      "li",
      {},
      element(
        "a",
        { class: "tile", href },
        element("span", "number", icon(sign)),
        element("span", "title", title),
        element("span", "about", about),
      ),
    );
  return element(
    "section",
    { id: "lectures" },
    element("div", "section-head", element("h2", { tabindex: -1 }, say("For lectures"))),
    element(
      "ul",
      "tiles",
      ...contents.demos.map(({ name, opening }) => {
        const [, title = name, about = ""] = /(.*?)(?:: |：)(.*)/.exec(say(opening)) ?? [];
        return tile(`#/demo/${name}`, "play", title, about);
      }),
      tile(
        "#/sandbox",
        "plus",
        say("Sandbox"),
        say("An empty server in the viewer. Type commands, and move its clock."),
      ),
      tile(
        "#/console",
        "prompt",
        say("Console"),
        say("A prompt like redis-cli's, with several clients and undo."),
      ),
    ),
  );
}

export function homeScreen(signal: AbortSignal): HTMLElement {
  return element(
    "div",
    "home",
    element("div", "hero", invitation(), playingDemo(signal)),
    courseSection(signal),
    lectures(),
    element(
      "p",
      "quiet foot",
      `streamlab ${contents.version} · `,
      element("a", { href: "notices.txt" }, say("Licences of the libraries")),
    ),
  );
}
