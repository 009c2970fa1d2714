"""Line-aligned text: one segment a line."""

from dataclasses import dataclass

from core.findings import Finding, InputError
from inputs import limits
from inputs.decoding import decode


@dataclass(frozen=True)
class Lines:
    """A file's lines, without their line ends. `lines[0]` is line 1."""

    name: str
    lines: list[str]
    findings: tuple[Finding, ...] = ()


def read_lines(
    name: str, data: bytes, *, encoding: str | None = None, limit: limits.Limit = limits.SEGMENTS
) -> Lines:
    """Read one segment a line. An empty line keeps its place, and quotes mean nothing."""
    decoded = decode(name, data, encoding=encoding)
    return Lines(name, split_lines(name, decoded.text, limit), decoded.findings)


def split_lines(name: str, text: str, limit: limits.Limit = limits.SEGMENTS) -> list[str]:
    """A text's lines, without their line ends. An empty line keeps its place."""
    if not text:
        raise InputError(f"{name} is empty. Check that it was saved in full.")
    text = with_line_feeds(text).removesuffix("\n")
    limit.check(name, text.count("\n") + 1)
    lines = text.split("\n")
    longest = max(lines, key=len)
    if len(longest) > limits.SEGMENT_LENGTH.most:
        raise limits.SEGMENT_LENGTH.refusal(f"{name}, line {lines.index(longest) + 1:,},")
    return lines


def with_line_feeds(text: str) -> str:
    """End every line with LF. Only LF and CRLF end a line, or CR in a file with nothing else."""
    if "\r" not in text:
        return text
    return text.replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")
