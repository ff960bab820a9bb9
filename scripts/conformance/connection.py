"""Words in, replies out: one connection to a Redis, with its replies shown as transcripts do."""
import re
import select
import socket

WORD = re.compile(rb"""\s*(?:"((?:\\.|[^"\\])*)"|'((?:\\'|[^'])*)'|(\S+))""")
ESCAPES = {b"n": b"\n", b"r": b"\r", b"t": b"\t", b"a": b"\a", b"b": b"\b"}
QUOTED = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t", "\a": "\\a", "\b": "\\b"}
PLAIN = re.compile(rb"[ !#-\[\]-~]*")


def unescape(match: re.Match[bytes]) -> bytes:
    return bytes([int(match[1], 16)]) if match[1] else ESCAPES.get(match[2], match[2])


def split(line: str) -> list[bytes]:
    """The words of a command, quoted as in redis-cli."""
    words = []
    for match in WORD.finditer(line.encode()):
        if match[3] == b"#":
            break
        if match[1] is not None:
            words.append(re.sub(rb"\\(?:x([0-9a-fA-F]{2})|(.))", unescape, match[1]))
        else:
            words.append(match[3] if match[2] is None else match[2].replace(b"\\'", b"'"))
    return words


def escape(char: str) -> str:
    if char in QUOTED:
        return QUOTED[char]
    if ord(char) < 0x20 or 0x7F <= ord(char) < 0xA0 or 0xDC80 <= ord(char) <= 0xDCFF:
        return "".join(f"\\x{byte:02x}" for byte in char.encode("utf-8", "surrogateescape"))
    return char


def quote(data: bytes) -> str:
    """As redis-cli quotes, except that well-formed UTF-8 stays readable."""
    text = data.decode("utf-8", "surrogateescape")
    return '"' + (text if PLAIN.fullmatch(data) else "".join(map(escape, text))) + '"'


class Connection:
    """With `typed`, each reply also shows its RESP type, which transcripts leave out."""

    def __init__(self, sock: socket.socket, typed: bool = False) -> None:
        self.sock, self.typed = sock, typed
        self.buffer, self.at = b"", 0

    def send(self, *words: bytes) -> None:
        parts = [b"$%d\r\n%s\r\n" % (len(word), word) for word in words]
        self.sock.sendall(b"*%d\r\n" % len(words) + b"".join(parts))

    def ask(self, name: bytes, *words: bytes) -> list[str]:
        """For the recorder's own commands. It spells them "Ping", to know them in MONITOR."""
        self.send(name.title(), *words)
        return self.read()

    def ask_strings(self, name: bytes, *words: bytes) -> list[bytes]:
        """For a command that answers an array of strings."""
        self.send(name.title(), *words)
        return [self.take(int(self.line()[1:])) for _ in range(int(self.line()[1:]))]

    def ready(self) -> bool:
        return self.at < len(self.buffer) or bool(select.select([self.sock], [], [], 0)[0])

    def fill(self) -> None:
        data = self.sock.recv(1 << 16)
        if not data:
            raise ConnectionError("the server closed the connection")
        self.buffer, self.at = self.buffer[self.at:] + data, 0

    def take(self, length: int) -> bytes:
        while len(self.buffer) < self.at + length + 2:
            self.fill()
        self.at += length + 2
        return self.buffer[self.at - length - 2:self.at - 2]

    def line(self) -> bytes:
        while (end := self.buffer.find(b"\r\n", self.at)) < 0:
            self.fill()
        head, self.at = self.buffer[self.at:end], end + 2
        return head

    def read(self) -> list[str]:
        head = self.line().decode("utf-8", "replace")
        lines = self.show(head[0], head[1:])
        if self.typed:
            lines[0] = head[0] + lines[0]
        return lines

    def show(self, kind: str, text: str) -> list[str]:
        if kind in "$*" and text == "-1" or kind == "_":
            return ["(nil)"]
        if kind in "$=":
            return [quote(self.take(int(text)))]
        if kind in ":-+,":
            return [({":": "(integer) ", "-": "(error) "}.get(kind, "") + text).rstrip()]
        count = int(text) * (2 if kind == "%" else 1)
        width, lines = len(str(count)), []
        indent = " " * (width + 2)
        for number in range(1, count + 1):
            first, *rest = self.read()
            lines.append(f"{number:>{width}}) {first}")
            if rest:
                lines += [indent + line for line in rest]
        return lines or ["(empty array)"]
