// The page's frame, and which screen each address shows. An address is all after the "#", so the
// site needs no help from its host.
import { chooseWorkToLoad, downloadWork } from "./archive.ts";
import { Console } from "./console.ts";
import { button, element, fill, icon, menu } from "./dom.ts";
import { demoFile, homeScreen } from "./home.ts";
import { watch } from "./judging.ts";
import { LabScreen } from "./lab.ts";
import { readLink } from "./link.ts";
import { banner, banners, toasts } from "./notices.ts";
import { say } from "./say.ts";
import { contents, findLab, language, languages, languageTag } from "./site.ts";
import { isSaving, storageEvents, write } from "./storage.ts";
import { isDark, setDark } from "./theme.ts";
import { openViewer } from "./viewer.ts";
import { hasUnsavedAnswer } from "./work.ts";

const main = element("main");
let leaving = new AbortController();

/** Each language is named in itself, so that its readers can find it. */
function otherLanguages(look?: string): HTMLElement[] {
  const nameOf = (name: string) =>
    new Intl.DisplayNames(languageTag(name), { type: "language" }).of(name.split("_")[0]!) ?? name;
  const choose = (name: string) => {
    write("language", name);
    location.reload();
  };
  return languages
    .filter((name) => name !== language)
    .map((name) => button(nameOf(name), () => choose(name), { look }));
}

function header(): HTMLElement {
  const items = () => [
    button(say("Download my work"), downloadWork),
    button(say("Load my work"), chooseWorkToLoad),
    ...otherLanguages(),
  ];
  const more = menu(say("My work"), items);
  more.classList.add("phone-only");
  const look = "plain wide-only";
  return element(
    "header",
    {},
    element(
      "a",
      { class: "brand", href: "#/" },
      element("span", "logo", icon("logo")),
      element("span", "name", "streamlab"),
    ),
    element(
      "nav",
      {},
      element("a", { class: "button plain", href: "#/course" }, say("Course")),
      element("a", { class: "button plain", href: "#/lectures" }, say("Lectures")),
    ),
    button(say("Download my work"), downloadWork, {
      look,
      tip: say("A zip to hand in, to keep, or to use as a workspace"),
    }),
    button(say("Load my work"), chooseWorkToLoad, {
      look,
      tip: say("Such a zip, or one answer's file"),
    }),
    more,
    ...otherLanguages(look),
    button(say("Light or dark"), () => setDark(!isDark()), {
      icon: "contrast",
      look: "bare plain",
    }),
  );
}

function show(title: string | undefined, screen: HTMLElement, start = "h1") {
  const isFirst = main.childElementCount === 0;
  document.title = title ? `${title} · streamlab` : "streamlab";
  fill(main, screen);
  const heading = main.querySelector<HTMLElement>(start);
  if (start === "h1") scrollTo(0, 0);
  else heading?.scrollIntoView();
  if (!isFirst) heading?.focus({ preventScroll: true });
}

function showProblem(title: string, text: string) {
  const back = element(
    "a",
    { class: "button primary", href: "#/course" },
    say("See the whole course"),
  );
  show(
    title,
    element("div", "problem", element("h1", { tabindex: -1 }, title), element("p", {}, text), back),
  );
}

function showNoLab(name: string) {
  showProblem(say("No such lab"), say("This course has no lab {lab}.", { lab: name.slice(0, 80) }));
}

function showShared(packed: string, signal: AbortSignal) {
  const shared = readLink(packed);
  if (!shared)
    return showProblem(
      say("This link cannot be read"),
      say("It may have been cut short on its way. Ask for the whole link again."),
    );
  const lab = findLab(shared.lab);
  if (!lab) return showNoLab(shared.lab);
  show(lab.title, new LabScreen(lab, signal, shared).element);
  if (shared.replay) watch(lab, shared.answer, shared.replay);
}

function showConsole(signal: AbortSignal) {
  const prompt = new Console();
  const head = element(
    "div",
    "card-head",
    element("h1", "spring", say("Console")),
    ...prompt.buttons,
  );
  show(say("Console"), element("div", "card whole-console", head, prompt.element));
  signal.addEventListener("abort", () => prompt.end());
  prompt.focus();
}

/** With no name, the sandbox. */
function showDemo(name?: string) {
  const address = location.hash;
  show(name ?? say("Sandbox"), element("div"));
  openViewer({
    view: { what: name && demoFile(name) },
    onClose: () => location.hash === address && location.replace("#/lectures"),
  });
}

function decoded(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    return part;
  }
}

function route() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  leaving.abort();
  leaving = new AbortController();
  const { signal } = leaving;
  const [, place, name = ""] = location.hash.split("/", 3).map(decoded);
  const lab = findLab(name);
  if (place === "lab" && lab) show(lab.title, new LabScreen(lab, signal).element);
  else if (place === "lab") showNoLab(name);
  else if (place === "shared") showShared(name, signal);
  else if (place === "console") showConsole(signal);
  else if (place === "sandbox") showDemo();
  else if (place === "demo" && contents.demos.some((demo) => demo.name === name)) showDemo(name);
  else
    show(
      undefined,
      homeScreen(signal),
      place === "course" || place === "lectures" ? `#${place} h2` : "h1",
    );
}

/** A first write finds out at once whether the browser stores anything. */
function guardWork() {
  let warning: HTMLElement | undefined;
  storageEvents.addEventListener("safety", () => {
    if (isSaving()) {
      warning?.remove();
      warning = undefined;
    } else {
      warning ??= banner(
        say(
          "This browser is not storing your work: its storage is full or turned off. Download your work before you close this page.",
        ),
        button(say("Download my work"), downloadWork),
      );
    }
  });
  addEventListener("beforeunload", (event) => hasUnsavedAnswer() && event.preventDefault());
  write("opened", String(Date.now()));
}

document.documentElement.lang = languageTag(language);
document.body.append(header(), banners, main, toasts);
guardWork();
addEventListener("hashchange", route);
route();
