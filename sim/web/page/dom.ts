// Making elements. A string is always text here, never markup.
import { iconShapes } from "../worker/icons.ts";
import { contents } from "./site.ts";

export type Child = Node | string | false | undefined;
type Attributes = Record<string, string | number | boolean | undefined>;

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes | string = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  const all = typeof attributes === "string" ? { class: attributes } : attributes;
  for (const [name, value] of Object.entries(all))
    if (value !== undefined && value !== false && value !== "")
      made.setAttribute(name, value === true ? "" : String(value));
  fill(made, ...children);
  return made;
}

export function fill(parent: Element, ...children: Child[]) {
  parent.replaceChildren(...children.filter((child) => child !== false && child !== undefined));
}

/** By its name in view/scene/icons.h. */
export function icon(name: string): SVGElement {
  const svg = "http://www.w3.org/2000/svg";
  const { iconGrid, iconLineWidth } = contents.look;
  const made = document.createElementNS(svg, "svg");
  made.setAttribute("viewBox", `0 0 ${iconGrid} ${iconGrid}`);
  made.setAttribute("class", "icon");
  made.setAttribute("aria-hidden", "true");
  for (const { path, fills, lineWidth } of iconShapes(contents.icons[name]!)) {
    const part = made.appendChild(document.createElementNS(svg, "path"));
    part.setAttribute("d", path);
    part.setAttribute(fills ? "fill" : "stroke", "currentColor");
    part.setAttribute("stroke-width", String(lineWidth ?? iconLineWidth));
  }
  return made;
}

interface ButtonStyle {
  icon?: string;
  /** Its classes. With "bare", only the icon shows. */
  look?: string;
  tip?: string;
}

export function button(label: string, act: () => unknown, style: ButtonStyle = {}) {
  const isBare = style.look?.includes("bare");
  const made = element(
    "button",
    { type: "button", class: `button ${style.look ?? ""}`, title: isBare ? label : style.tip },
    style.icon && icon(style.icon),
    element("span", isBare ? "unseen" : "label", label),
  );
  made.addEventListener("click", () => void act());
  return made;
}

/** A button that opens a list of further ones. */
export function menu(label: string, items: () => Child[]): HTMLElement {
  const list = element("div", { class: "menu-list", hidden: true });
  const show = (isOpen: boolean) => {
    if (isOpen) fill(list, ...items());
    list.hidden = !isOpen;
    opener.setAttribute("aria-expanded", String(isOpen));
  };
  const opener = button(label, () => show(list.hidden !== false), { icon: "more", look: "bare" });
  const whole = element("div", "menu", opener, list);
  const close = () => {
    show(false);
    opener.focus();
  };
  show(false);
  list.addEventListener("click", close, { capture: true });
  whole.addEventListener("keydown", (event) => event.key === "Escape" && close());
  // Safari gives a clicked button no focus, so a click must not move it.
  whole.addEventListener("mousedown", (event) => {
    event.preventDefault();
    opener.focus();
  });
  whole.addEventListener("focusout", (event) => {
    if (!whole.contains(event.relatedTarget as Node | null)) show(false);
  });
  return whole;
}

export function download(name: string, bytes: Uint8Array) {
  const address = URL.createObjectURL(new Blob([bytes as BlobPart]));
  element("a", { href: address, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(address), 60_000);
}
