// Colouring code, in the editor and in a handout alike. style.css has the colours.
import { StreamLanguage } from "@codemirror/language";
import { lua as luaMode } from "@codemirror/legacy-modes/mode/lua";
import { classHighlighter, highlightCode } from "@lezer/highlight";
import { type Child, element } from "./dom.ts";

const lua = StreamLanguage.define(luaMode);

/** Transcripts and lists of faults. This only colours them: the simulator reads them. */
const commands = StreamLanguage.define({
  token(stream) {
    if (stream.sol() && stream.match(/^\s*#.*/)) return "comment";
    if (stream.sol() && stream.match(/^\s*[\w-]*(\(TX\))?> /)) return "meta";
    if (stream.sol() && stream.match(/^\(error\).*/)) return "invalid";
    if (stream.sol() && stream.match(/^(\?\s*$|\[.*\]\s*$)/)) return "heading";
    if (stream.match(/^"(\\.|[^"\\])*"/)) return "string";
    if (stream.match(/^[A-Z]{2,}(?=\s|$)/)) return "keyword";
    if (stream.match(/^\d+(-\d+)?(?=\s|$)/)) return "number";
    if (!stream.eatSpace()) stream.match(/^\S+/);
    return null;
  },
  languageData: { commentTokens: { line: "#" } },
});

export function languageOf(isLua: boolean) {
  return isLua ? lua : commands;
}

export function colouredCode(text: string, isLua: boolean): Child[] {
  const parts: Child[] = [];
  highlightCode(
    text,
    languageOf(isLua).parser.parse(text),
    classHighlighter,
    (part, classes) => parts.push(classes ? element("span", classes, part) : part),
    () => parts.push("\n"),
  );
  return parts;
}
