"""Reading and writing gettext's PO files."""
import json
import re
from dataclasses import dataclass, field
from pathlib import Path

PLACE = re.compile(r"\{\*?(\w+)\}")


@dataclass
class Entry:
    english: str
    translated: str = ""
    flags: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)  # the translator's own comments
    source: str = ""
    previous: str = ""  # the English that a fuzzy entry was translated from

    def problem(self) -> str | None:
        if not self.translated:
            return "missing"
        if "fuzzy" in self.flags:
            return "stale"
        if set(PLACE.findall(self.english)) != set(PLACE.findall(self.translated)):
            return "has other places"
        if self.english.endswith("\n") != self.translated.endswith("\n"):
            return "ends in another line break"
        return None


def read(path: Path) -> list[Entry]:
    """The entries, without the header. A file that is not there has none."""
    entries = []
    text = path.read_text("utf-8-sig") if path.exists() else ""
    for block in re.split(r"\n\s*\n", text):
        entry, texts, key = Entry(""), {"msgid": "", "msgstr": "", "#| msgid": ""}, ""
        for line in block.splitlines():
            if found := re.fullmatch(r'(msgid|msgstr|#\| msgid|#\||)\s*(".*")\s*', line):
                key = found[1] if found[1] in texts else key
                try:
                    texts[key] += json.loads(found[2], strict=False)
                except (ValueError, KeyError):
                    raise SystemExit(f"{path}: this is not a PO string: {line}") from None
            elif line.startswith("#,"):
                entry.flags += line[2:].replace(",", " ").split()
            elif line.startswith("# "):
                entry.remarks.append(line)
            elif line.startswith("#: "):
                entry.source = line[3:]
            elif line.strip() and not line.startswith("#"):
                raise SystemExit(f"{path}: this is neither msgid nor msgstr: {line}")
        entry.english, entry.translated, entry.previous = texts.values()
        if entry.english:
            entries.append(entry)
    return entries


def spell(keyword: str, text: str, margin: str = "") -> list[str]:
    lines = [json.dumps(line, ensure_ascii=False) for line in text.splitlines(True) or [""]]
    if len(lines) == 1:
        return [f"{margin}{keyword} {lines[0]}"]
    return [margin + line for line in [f'{keyword} ""', *lines]]


def write(path: Path, language: str, entries: list[Entry]) -> None:
    header = f"Language: {language}\nContent-Type: text/plain; charset=UTF-8\n"
    blocks = []
    for entry in [Entry("", header), *entries]:
        lines = list(entry.remarks)
        if entry.source:
            lines.append(f"#: {entry.source}")
        if entry.flags:
            lines.append("#, " + ", ".join(entry.flags))
        if entry.previous and "fuzzy" in entry.flags:
            lines += spell("msgid", entry.previous, "#| ")
        blocks.append("\n".join(lines + spell("msgid", entry.english)
                                + spell("msgstr", entry.translated)))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n\n".join(blocks) + "\n", "utf-8")
