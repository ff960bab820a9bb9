// A handout, a hint or a solution's page. Raw HTML in it stays text, and it loads nothing.
import MarkdownIt from "markdown-it";
import { colouredCode } from "./code.ts";
import { button, element, fill } from "./dom.ts";
import { say } from "./say.ts";

const markdown = new MarkdownIt({ html: false }).disable("image");

// Chinese has no spaces, so a line of its source may end anywhere and stand for none.
const NEEDS_NO_SPACE = /[\u3000-\u303f\uff01-\uff60]\n|\p{sc=Han}\n\p{sc=Han}/u;
markdown.renderer.rules.softbreak = (tokens, at) => {
  const before = tokens.findLast(({ content }, i) => i < at && content)?.content ?? "";
  const after = tokens.find(({ content }, i) => i > at && content)?.content ?? "";
  return NEEDS_NO_SPACE.test(`${before}\n${after}`) ? "" : "\n";
};

export interface PageActions {
  runExample: (transcript: string) => void;
  /** What the page does in place of `streamlab VERB`. */
  verbs: Record<string, { label: string; icon: string; act: () => unknown }>;
}

/** A block of nothing but commands that the page has buttons for becomes those buttons. */
function buttonsFor(block: string, { verbs }: PageActions): HTMLElement | undefined {
  const named = block
    .trim()
    .split("\n")
    .map((line) => /^streamlab (\w+) [\w-]+$/.exec(line.trim())?.[1] ?? "");
  if (!named.every((verb) => Object.hasOwn(verbs, verb))) return undefined;
  const buttons = named
    .map((verb) => verbs[verb]!)
    .map(({ label, act, icon }) => button(label, act, { icon }));
  return element("p", "row", ...buttons);
}

function dressBlock(code: Element, actions?: PageActions) {
  const block = code.parentElement!;
  const text = code.textContent;
  const isExample = code.classList.contains("language-redis");
  block.tabIndex = 0; // it scrolls
  if (isExample || code.classList.contains("language-lua"))
    fill(code, ...colouredCode(text.trimEnd(), !isExample));
  if (!actions) return;
  if (isExample) {
    const run = button(say("Run in the console"), () => actions.runExample(text), {
      icon: "play",
      look: "small",
    });
    const example = element("div", "example", run);
    block.replaceWith(example);
    example.append(block);
  } else {
    block.replaceWith(buttonsFor(text, actions) ?? block);
  }
}

export function renderMarkdown(text: string, actions?: PageActions): HTMLElement {
  const page = element("div", "prose");
  page.innerHTML = markdown.render(text);
  for (const code of page.querySelectorAll("pre > code")) dressBlock(code, actions);
  for (const link of page.querySelectorAll("a")) {
    // The site has no other files to link to.
    if (/^https?:/.test(link.getAttribute("href") ?? "")) {
      link.target = "_blank";
      link.rel = "noreferrer";
    } else {
      link.replaceWith(...link.childNodes);
    }
  }
  for (const table of page.querySelectorAll("table")) {
    const scroller = element("div", { class: "scroller", tabindex: 0 });
    table.replaceWith(scroller);
    scroller.append(table);
  }
  return page;
}
