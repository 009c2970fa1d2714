"""From a file's bytes to its text: unpacking, telling the format, and finding the encoding."""

import codecs
import gzip
import io
import re
import zlib
from dataclasses import dataclass
from typing import Literal, TypeAlias

from core.findings import Finding, InputError
from core.wording import quoted
from inputs import limits
from inputs.code_pages import guess_code_page

Container: TypeAlias = Literal["text", "json", "excel", "parquet", "events"]

_HEAD = 65_536
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
_OTHER_FILES = {
    rb"%PDF-": "a PDF",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "a picture",
    rb"PK\x03\x04|\xd0\xcf\x11\xe0": "an Office file or a zip archive",
    rb"BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf|Rar!\x1a": "an archive other than gzip",
    rb"\x80[\x02-\x05]": "a Python pickle, which is never opened",
    rb"\x93NUMPY": "a NumPy array",
    rb"PAR1\x15": "a Parquet table",
}
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1a]")
_PLAIN = re.compile("[\t\r\n -~]")
_JSON_START = re.compile(
    r"""\s*+(```\w*\s*+)?((//|\#)[^\n]*+\s*+)*+
    ( \{\s*("[^\n]*"\s*:|\})
    | \[\s*([\[{"]|\]\s*$|-?\d[\d.eE+-]*\s*(,\s*[-\d"nNI][^\]]*)?(\]\s*$|\Z)) )""",
    re.VERBOSE | re.MULTILINE,
)


@dataclass(frozen=True)
class Decoded:
    """A file's text, with a notice if its encoding was a guess."""

    text: str
    encoding: str
    findings: tuple[Finding, ...] = ()


def unpack(name: str, data: bytes) -> bytes:
    """The file's content: gunzipped if it was gzipped, and within the size limits."""
    limits.FILE_SIZE.check(name, len(data))
    if not data.startswith(b"\x1f\x8b"):
        return data
    parts, size = [], 0
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as stream:
            while part := stream.read(limits.MEGABYTE):
                size += len(part)
                limits.UNPACKED_SIZE.check(name, size)
                parts.append(part)
    except (OSError, EOFError, zlib.error):
        raise InputError(f"{name} is a damaged or unfinished gzip file. Pack it again.") from None
    return b"".join(parts)


def sniff(name: str, data: bytes) -> Container:
    """What kind of file this is, by its content. "json" includes JSON Lines."""
    data = unpack(name, data)
    if data.startswith(b"PAR1") and data.endswith(b"PAR1"):
        return "parquet"
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return "excel"
    if data[2:8] == bytes(6) and data[12:13] == b"\x09":
        return "events"
    head = data[:_HEAD].decode(_marked(data) or _unmarked_utf16(data) or "utf-8", "replace")
    return "json" if _JSON_START.match(head.lstrip("\ufeff")) else "text"


def decode(name: str, data: bytes, *, encoding: str | None = None) -> Decoded:
    """The text of a file, gzipped or not.

    `encoding` replaces the guess. A byte-order mark and valid UTF-8 are no guess, so one setting
    can serve several files of which only some are in a code page.
    """
    data = unpack(name, data)
    for start, kind in _OTHER_FILES.items():
        if re.match(start, data):
            raise InputError(f"{name} is not a text file but {kind}. Save it as plain text or CSV.")
    if marked := _marked(data):
        return Decoded(_text(name, data, marked), marked)
    wide = _unmarked_utf16(data)
    if not wide and _is_utf8(data):
        return Decoded(_text(name, data, "utf-8"), "utf-8")
    if encoding:
        return Decoded(_text(name, data, encoding), encoding)
    guess = wide or _code_page(name, data)
    message = (
        f"{name} is not UTF-8, so its encoding was guessed: {guess}. If letters look wrong, "
        "set the encoding or save the file as UTF-8."
    )
    return Decoded(
        _text(name, data, guess), guess, (Finding("guessed_encoding", "notice", message, name),)
    )


def strip_code_fence(text: str) -> str:
    """Text without the Markdown code fence that a chat or README put round it. Lines stay put."""
    opening = re.match(r"(\s*)```\w*[ \t]*(?=[\r\n])", text)
    if opening and text.rstrip().endswith("```"):
        return opening[1] + text.rstrip()[opening.end() : -3]
    return text


def _marked(data: bytes) -> str | None:
    return next((codec for mark, codec in _MARKS.items() if data.startswith(mark)), None)


def _unmarked_utf16(data: bytes) -> str | None:
    """Spaces and line ends have a zero byte on one side, whatever the script."""
    head = data[:_HEAD]
    if len(data) % 2 or 0 not in head:
        return None
    plain = {
        codec: len(_PLAIN.findall(head.decode(codec, "replace")))
        for codec in ("utf-16-le", "utf-16-be")
    }
    codec = max(plain, key=plain.__getitem__)
    text, narrow = head.decode(codec, "replace"), head.decode("utf-8", "replace")
    odd_as_utf8 = len(_CONTROLS.findall(narrow)) + narrow.count("\ufffd")
    sound = text.count("\ufffd") < 2 and plain[codec] * 2 > head.count(0) - text.count("一")
    wide_line_ends = text.count("\n") * 2 > head.count(b"\n")
    return codec if sound and (wide_line_ends or odd_as_utf8 * 6 > len(narrow)) else None


def _is_utf8(data: bytes) -> bool:
    try:
        return data.isascii() or bool(data.decode("utf-8"))
    except UnicodeDecodeError:
        return False


def _code_page(name: str, data: bytes) -> str:
    """The likeliest code page, unless this is UTF-8 with a few broken bytes."""
    _refuse_binary(name, data[:_HEAD].decode("latin-1"))
    lenient = data.decode("utf-8", "replace")
    broken = lenient.count("\ufffd")
    sound = len(lenient) - len(lenient.encode("ascii", "ignore")) - broken
    return "utf-8" if sound > 2 * broken else guess_code_page(data)


def _text(name: str, data: bytes, encoding: str) -> str:
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{name}, line {line:,}: some bytes are not valid {encoding}. Mend that line, or "
            "save the file again as UTF-8."
        ) from None
    except (LookupError, ValueError):
        raise InputError(
            f"{quoted(encoding)} is not a known encoding. Try utf-8, utf-16 or cp1252."
        ) from None
    _refuse_binary(name, text[:_HEAD])
    return text.lstrip("\ufeff")


def _refuse_binary(name: str, head: str) -> None:
    if len(_CONTROLS.findall(head)) > 2 + len(head) // 25:
        raise InputError(f"{name} holds binary data, not text. Save it as plain text or CSV.")
