// Light or dark: as the system has it, until the student chooses.
import { onChange, read, write } from "./storage.ts";

const system = matchMedia("(prefers-color-scheme: dark)");

export const themeEvents = new EventTarget();

export function isDark(): boolean {
  const chosen = read("theme");
  return chosen ? chosen === "dark" : system.matches;
}

export function setDark(dark: boolean) {
  write("theme", dark ? "dark" : "light");
}

function apply() {
  document.documentElement.dataset.theme = isDark() ? "dark" : "light";
  themeEvents.dispatchEvent(new Event("change"));
}

system.addEventListener("change", apply);
onChange((key) => key === "theme" && apply());
apply();
