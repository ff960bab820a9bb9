"""Finds the messages in C, TypeScript, Lua, and the comments of answers."""
import re
from collections.abc import Iterator
from dataclasses import dataclass

QUOTED = r'''"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*\''''
C_TOKEN = re.compile(rf"(?P<skip>//[^\n]*|/\*.*?\*/|\\\n)|(?P<text>{QUOTED})|\w+|\S", re.S)
LUA_TOKEN = re.compile(r"(?P<skip>--\[\[.*?\]\]|--[^\n]*)"
                       rf"|(?P<text>{QUOTED}|\[(?P<level>=*)\[.*?\](?P=level)\])|\w+|\.\.|[=~]=|\S",
                       re.S)

# By an answer's suffix: what begins a comment, and what may hold that without beginning one.
ANSWER_SYNTAX = {
    ".lua": ("--", rf"(?:--)?\[(?P<level>=*)\[(?s:.*?)\](?P=level)\]|--.*|{QUOTED}"),
    ".py": ("#", rf"""(?P<quotes>"{{3}}|'{{3}})(?s:\\.|.)*?(?P=quotes)|#.*|{QUOTED}"""),
    ".redis": (r"(?<!\S)#", rf"(?<!\S)(?:#|//).*|{QUOTED}"),
}

# The calls that take sentences, and which of their arguments those are.
SAYERS = {name: places for places, names in {
    (0,): "SENTENCE SENTENCE_AND_PLACES say",
    (1,): "say_to cli_tell refuse_item raise_in stage_blame stage_blame_runaway worker_blame "
          "grade_note scene_say",
    (2,): "fail_with refuse_field raise_with_advice gradebook_tell markup_say append_said",
    (3,): "answer_refuse refuse",
    (2, 3): "part_counted",
    (4,): "fail_at",
    (1, 2): "say_for_count sayForCount",
}.items() for name in names.split()}
SUMMARY_FIELD = 5  # of a row in a table of commands, which the console's help says

# In a lab: the calls and fields whose strings are for machines, and those that name an effect.
NOT_PROSE = set("require call pcall peek fault faults lends victims find match gmatch gsub draw "
                "format on_only name".split())
EFFECTS = set("what title service keyed_service record fate".split())


@dataclass
class Token:
    text: str
    is_string: bool


def unquote(literal: str) -> str:
    if literal.startswith("["):
        return re.sub(r"^\[=*\[\n?|\]=*\]$", "", literal)
    return re.sub(r"\\(z\s*|.)", lambda escape: {"n": "\n", "t": "\t", "z": ""}.get(
        escape[1][0], escape[1]), literal[1:-1], flags=re.S)


def tokens_of(code: str, pattern: re.Pattern[str], joiner: str) -> list[Token]:
    """Strings that stand side by side, or with the joiner between them, become one."""
    tokens: list[Token] = []
    for found in pattern.finditer(code):
        if found["skip"]:
            continue
        if not found["text"]:
            tokens.append(Token(found[0], False))
            continue
        if tokens[1:] and tokens[-1] == Token(joiner, False) and tokens[-2].is_string:
            tokens.pop()
        before = tokens.pop().text if tokens and tokens[-1].is_string else ""
        tokens.append(Token(before + unquote(found[0]), True))
    return tokens


def strings_of(tokens: list[Token]) -> Iterator[tuple[int, list[tuple[str, int]]]]:
    """Each string's index, and the brackets around it: whose they are, and which item it is in."""
    around: list[tuple[str, int]] = [("", 0)]
    for i, token in enumerate(tokens):
        if token.is_string:
            yield i, around
        elif token.text in "({[":
            around.append((tokens[i - 2 if tokens[i - 1].text == "=" else i - 1].text, 0))
        elif token.text in ")}]" and around[1:]:
            around.pop()
        elif token.text == ",":
            around[-1] = (around[-1][0], around[-1][1] + 1)


def has_words(text: str) -> bool:
    return bool(re.search(r"[A-Za-z]", re.sub(r"\{\w+\}", "", text)))


def from_c(code: str) -> Iterator[str]:
    """TypeScript reads the same way."""
    tokens = tokens_of(code, C_TOKEN, "+")
    for i, around in strings_of(tokens):
        name, argument = around[-1]
        is_compared = tokens[i - 1].text == "=" and tokens[i - 2].text in ("=", "!")
        is_summary = argument == SUMMARY_FIELD and len(around) == 3 and around[1][0] == "]"
        if is_summary and "const Command " in code:
            yield tokens[i].text
        elif argument in SAYERS.get(name, ()) and not is_compared:
            if re.sub(r"\{\w+\}", "", tokens[i].text).strip():
                yield tokens[i].text


def from_comments(text: str, suffix: str) -> Iterator[str]:
    """Each run of comment lines, and each comment after code, as lab/syntax.c finds them."""
    marker, skipped = ANSWER_SYNTAX.get(suffix, ANSWER_SYNTAX[".redis"])
    run, after_code = rf"^(?P<margin> *{marker} ).*(?:\n(?P=margin).*)*", rf"{marker} (?P<after>.*)"
    for found in re.finditer(f"{run}|{after_code}|{skipped}", text, re.M):
        comment = re.sub(rf"(?m)^ *{marker} ", "", found[0]) if found["margin"] else found["after"]
        if comment and has_words(comment) and not re.fullmatch(r"seed: \d+", comment):
            yield comment


def from_problem(text: str) -> Iterator[str]:
    yield from from_comments(text, ".redis")
    for why in re.findall(r"(?m)^\? +\S+\s+(?:\[.+?\]\s+)?(.+(?:\n +.+)*)", text):
        yield " ".join(why.split())


def from_lua(code: str) -> Iterator[str]:
    """A lab does not mark its prose, so this takes every whole string that reads like it."""
    tokens = tokens_of(code, LUA_TOKEN, "..") + [Token("", False)]
    for i, around in strings_of(tokens):
        text, before, after = tokens[i].text, tokens[i - 1].text, tokens[i + 1].text
        owner = tokens[i - 2].text if before == "=" else around[-1][0]
        if re.search(r"(?m)^(\w*> [A-Z]|\? \S+ )", text):
            yield from from_problem(text)
        elif owner == "say" and before == "(":
            yield text
        elif NOT_PROSE & {owner, before} or "faults" in dict(around) or "==" in (before, after):
            continue
        elif ".." in (before, after):
            continue  # a fragment
        elif owner in EFFECTS or re.search(r"[a-z]{2}", text) and " " in text.strip():
            if has_words(text) and not re.search(r"^,|%[sd]|redis\.call\(.*KEYS", text):
                yield text
