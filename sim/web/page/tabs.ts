// Tabs, which the arrow keys move among.
import { element } from "./dom.ts";

export interface Tab {
  label: string;
  panel: HTMLElement;
  look?: string;
}

export class Tabs<Name extends string> {
  readonly list: HTMLElement;
  readonly #tabs = new Map<Name, { handle: HTMLElement; panel: HTMLElement }>();
  readonly #onShow: (name: Name) => void;

  constructor(label: string, tabs: Partial<Record<Name, Tab>>, onShow: (name: Name) => void) {
    this.list = element("div", { class: "tabs", role: "tablist", "aria-label": label });
    this.#onShow = onShow;
    for (const [name, tab] of Object.entries(tabs) as [Name, Tab | undefined][]) {
      if (!tab) continue;
      const { label, panel, look } = tab;
      panel.id = `panel-${name}`;
      const attributes = { type: "button", role: "tab", class: look, "aria-controls": panel.id };
      const handle = this.list.appendChild(element("button", attributes, label));
      handle.addEventListener("click", () => this.show(name));
      this.#tabs.set(name, { handle, panel });
    }
    this.list.addEventListener("keydown", ({ key, target }) => {
      if (key !== "ArrowLeft" && key !== "ArrowRight") return;
      const seen = [...this.#tabs].filter(([, { handle }]) => handle.offsetParent);
      const at = seen.findIndex(([, { handle }]) => handle === target);
      const [name, { handle }] = seen.at((at + (key === "ArrowLeft" ? -1 : 1)) % seen.length)!;
      this.show(name);
      handle.focus();
    });
  }

  show(shown: Name) {
    for (const [name, { handle, panel }] of this.#tabs) {
      handle.setAttribute("aria-selected", String(name === shown));
      handle.tabIndex = name === shown ? 0 : -1;
      panel.classList.toggle("shown", name === shown);
    }
    this.#onShow(shown);
  }
}
