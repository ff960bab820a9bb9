#!/usr/bin/python3 -B
"""Brings a language's PO files up to date with the sources, and lists what is left to translate.
docs/languages.md says how to use it."""
import argparse
import difflib
import hashlib
import re
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import extract
import po

ROOT = Path(__file__).resolve().parents[2]
GUIDES = ("students", "teachers")  # these must be translated; the other pages may be

Messages = dict[str, str]  # the English, and the name of the file that says it


def messages_in(paths: list[Path]) -> Messages:
    messages: Messages = {}
    for path in paths:
        text = path.read_text("utf-8-sig")
        if path.name == "expected.txt":
            found: Iterable[str] = text.splitlines()
        elif path.stem == "starter" or path.parent.name == "solutions":
            found = extract.from_comments(text, path.suffix)
        else:
            found = (extract.from_lua if path.suffix == ".lua" else extract.from_c)(text)
        for message in found:
            messages.setdefault(message, path.name)
    return messages


def shown_solutions(folder: Path) -> list[Path]:
    """Those that SOLUTION.md links, in each language, as workspace/solution.c finds them."""
    page = folder / "SOLUTION.md"
    text = page.read_text("utf-8-sig") if page.exists() else ""
    stems = re.findall(r"(?m)^\[[^]]*\]\(solutions/([^/)]+)\.\w+\)\s*$", text)
    return [path for path in sorted(folder.glob("solutions/*"))
            if path.stem in stems and path.suffix in (".lua", ".py", ".redis", ".faults")]


def lab_messages(folder: Path) -> Messages:
    code = [path for path in sorted(folder.glob("*.lua")) if path.stem not in ("starter", "hidden")]
    messages = messages_in(code)
    # A predict lab's starter is made from its problem.
    if not any(re.search(r'kind\s*=\s*"predict"', path.read_text("utf-8-sig")) for path in code):
        messages = messages_in(sorted(folder.glob("starter.*"))) | messages
    messages |= messages_in(list(folder.glob("expected.txt")))
    # `pack` leaves behind what is marked as a solution's, so that is only what nothing else says.
    for message, name in messages_in(shown_solutions(folder)).items():
        messages.setdefault(message, f"solutions/{name}")
    return messages


def program_catalogues(language: str) -> Iterator[tuple[Path, Messages]]:
    """One file for each folder of sim/. A message goes with the first folder that says it."""
    home, seen = ROOT / "assets" / "po" / language, set[str]()
    for folder in sorted((ROOT / "sim").iterdir()):
        code = [path for path in sorted(folder.rglob("*.[ch]")) if "node_modules" not in path.parts]
        messages = {text: name for text, name in messages_in(code).items() if text not in seen}
        seen.update(messages)
        if messages:
            yield home / f"{folder.name}.po", messages
    web = ROOT / "sim" / "web"
    messages = messages_in(sorted([*web.glob("page/*.ts"), *web.glob("worker/*.ts")]))
    yield home / "page.po", messages
    # The viewer opens with a demo's first line, and the site lists them.
    yield home / "demos.po", {demo.read_text("utf-8").splitlines()[0].removeprefix("-- "): demo.name
                              for demo in sorted(ROOT.glob("labs/demos/*.lua"))}


def merge(messages: Messages, old: list[po.Entry], known: dict[str, po.Entry]) -> list[po.Entry]:
    """A message whose English has changed a little keeps its translation, marked as fuzzy."""
    own = {entry.english: entry for entry in old}
    gone = [entry.english for entry in old if entry.translated and entry.english not in messages]
    entries = []
    for english, source in messages.items():
        entry = own.get(english) or known.get(english) or po.Entry(english)
        if not entry.translated and (like := difflib.get_close_matches(english, gone, 1, 0.7)):
            entry = po.Entry(english, own[like[0]].translated, ["fuzzy"], previous=like[0])
        entry.source = source
        entries.append(entry)
    return entries


def pages(language: str, labs: list[Path], whole: bool) -> Iterator[tuple[Path, Path]]:
    """Each English page that needs a translation or has one, and that translation's path."""
    for english in (lab / name for lab in labs for name in ("README.md", "SOLUTION.md")):
        if english.exists():
            yield english, english.with_suffix(f".{language}.md")
    for english in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))] if whole else []:
        translated = ROOT / "docs" / language / english.name
        if english.stem in ("README", *GUIDES) or translated.exists():
            yield english, translated


def page_problem(english: Path, translated: Path) -> str | None:
    mark = f"<!-- from sha256:{hashlib.sha256(english.read_bytes()).hexdigest()[:12]} -->"
    if not translated.exists():
        return f"missing: translate {english.name}, and end it with {mark}"
    if not translated.read_text("utf-8-sig").rstrip().endswith(mark):
        return f"stale: bring it up to date with {english.name}, and end it with {mark}"
    return None


def problems(language: str, folders: list[Path], writes: bool) -> Iterator[tuple[Path, str]]:
    labs = folders or [*sorted(path for path in (ROOT / "labs").iterdir() if path.is_dir()),
                       ROOT / "assets" / "skeleton"]
    shared = messages_in(sorted(ROOT.glob("labs/lib/*.lua")))
    catalogues = [] if folders else list(program_catalogues(language))
    known = {entry.english: entry for path, _ in catalogues for entry in po.read(path)}
    catalogues += [(lab / f"{language}.po", lab_messages(lab)) for lab in labs]
    for path, messages in catalogues:
        if path.parent in labs and path.parent.resolve() != ROOT / "labs" / "lib":
            own = {entry.english for entry in po.read(path) if entry.translated}
            messages = {text: name for text, name in messages.items()
                        if text not in shared or text in own}
        old = po.read(path)
        entries = merge(messages, old, known if writes and path.parent not in labs else {})
        if writes:
            po.write(path, language, entries)
        for entry in entries:
            if problem := entry.problem():
                yield path, f"{problem}: {entry.english!r}"
    for english, translated in pages(language, labs, whole=not folders):
        if problem := page_problem(english, translated):
            yield translated, problem


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("language", help="such as zh_CN")
    parser.add_argument("labs", nargs="*", type=Path, help="only these labs' folders")
    parser.add_argument("--check", action="store_true", help="change no file")
    options = parser.parse_intermixed_args()
    if not re.fullmatch(r"[a-z]{2,3}(_[A-Z]{2})?", options.language):
        parser.error(f"a language is named like zh_CN or de, not {options.language}")
    for folder in options.labs:
        if not any(folder.glob("*.lua")):
            parser.error(f"{folder} is not a lab's folder")
    found = list(problems(options.language, options.labs, not options.check))
    for path, problem in found:
        print(f"{path.relative_to(ROOT) if path.is_relative_to(ROOT) else path}: {problem}")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
