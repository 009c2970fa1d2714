"""What a program leaves round a text when it writes it, and the text without it."""

import ast
import json
import re
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from inputs.text_checks.preprocessing import has_special_tokens, without_special_tokens
from inputs.text_checks.sampling import sample, spread

_SAMPLED = 100
_FEWEST_FOR_A_PATTERN = 3
_OPENING = re.compile(r"[^\n:：]{1,150}(?:[:：]\**|(?=\n\n))(?=\s*\S)")


@dataclass(frozen=True)
class Wrapper:
    """Something in a file's texts that is no part of what was written.

    Attributes:
        what: Its name in a sentence.
        fits: Whether a sample of texts has it.
        remove: A text without it. One that lacks it stays as it is.
        key: The id that it gives a text, for a wrapper that holds one.
        may_be_meant: Whether it could be part of the task, where every file has it.
    """

    kind: str
    what: str
    fits: Callable[[list[str]], bool]
    remove: Callable[[str], str]
    key: Callable[[str], str] | None = None
    may_be_meant: bool = False


def find_wrapper(texts: Sequence[str]) -> Wrapper | None:
    """The outermost wrapper of a file's texts."""
    chosen = [texts[at] for at in spread(0, len(texts), _SAMPLED).tolist() if texts[at].strip()]
    return next((wrapper for wrapper in _WRAPPERS if chosen and wrapper.fits(chosen)), None)


def _changes(remove: Callable[[str], str], share: float) -> Callable[[list[str]], bool]:
    return lambda texts: sum(remove(text) != text for text in texts) > share * len(texts)


_LITERAL = re.compile(r"""b?(["'])(?:(?!\1)[^\\]|\\["'\\/bfnrtxuU])*+\1""")


def _unquoted(text: str) -> str:
    """A string as JSON or Python writes it, bytes included."""
    if not _LITERAL.fullmatch(literal := text.strip()):
        return text
    for parse in (json.loads, ast.literal_eval):
        with suppress(ValueError, SyntaxError):
            value = parse(literal)
            data = value if isinstance(value, bytes) else value.encode("utf-8", "replace")
            return data.decode("utf-8", "replace")
    return text


def _are_quoted(texts: list[str]) -> bool:
    """A line or two in quotation marks may be speech."""
    return len(texts) >= _FEWEST_FOR_A_PATTERN and _changes(_unquoted, 0.9)(texts)


# What the first byte of a UTF-8 letter looks like in a Western code page. ftfy is slow to load,
# so it is called only for a text that has one before another letter beyond ASCII.
_MAY_BE_MISREAD = re.compile(r"[Â-ÅÎ-Ñ×-Ùà-ð][^\x00-\x7f]")


def _decoded_again(text: str) -> str:
    """UTF-8 that was read in a code page, read rightly."""
    if not _MAY_BE_MISREAD.search(text):
        return text
    from ftfy import fix_encoding

    return fix_encoding(text)


def _are_misread(texts: list[str]) -> bool:
    return _changes(_decoded_again, 0.5)([text for text in texts if not text.isascii()])


_THOUGHT = r"(?:\w+:)?(?:think|thinking|thought|reasoning|analysis|scratchpad)"
# Tags, Mistral's and Kimi's brackets, and the channels of gpt-oss with or without special tokens.
_REASONING = re.compile(
    rf"</{_THOUGHT}>|\[/THINK\]|◁/think▷|<\|end_of_thought\|>|"
    r"assistantfinal|<\|channel\|>final<\|message\|>"
)
_UNFINISHED_REASONING = re.compile(rf"\s*(?:<{_THOUGHT}>|\[THINK\]|◁think▷|<\|channel\|>analysis)")


def _after_reasoning(text: str) -> str:
    """A chat template may hold the opening tag. Reasoning that never ends has no answer."""
    *reasoning, answer = _REASONING.split(text)
    if _UNFINISHED_REASONING.match(answer):
        return ""
    return answer.lstrip() if reasoning else text


_PREAMBLE = re.compile(
    r"\A\s*(?:(?:sure|certainly|of course|okay|ok|absolutely)\b[,!.\s]*)?"
    r"(?:here(?:['’]s| is| are)|below is)\b[^\n:]{0,100}?"
    r"\b(?:translat|summar|version|sentence|text)[^\n:]{0,100}:\**\s*",
    re.IGNORECASE,
)
_AFTERWORD = re.compile(
    r"\s*\n\s*[(*]*(?:note\**:|let me know if|i hope (?:this|that) helps).*",
    re.IGNORECASE | re.DOTALL,
)


def _without_chat(text: str) -> str:
    """A chat model's answer without 'Here is the translation:' before it and a note after it."""
    return _AFTERWORD.sub("", _PREAMBLE.sub("", text))


_LANGUAGE_TAG = re.compile(
    r"\A\s*(?:[a-z]{3}_[A-Z][a-z]{3}\b|[a-z]{2}_[A-Z]{2}\b|__[a-z]{2,3}__|>>\w+<<|<2[a-z]{2,3}>)\s*"
)


def _untagged(text: str) -> str:
    return _LANGUAGE_TAG.sub("", text)


# A letter and a digit, since a year or a number may well begin or end every line.
_ID = r"(?P<id>(?=[\w.-]*[A-Za-z_])(?=[\w.-]*\d)[\w.-]{4,80}|\d+-\d+-\d{4})"


def _ids(pattern: str) -> Wrapper:
    """Ids that differ on every line, and that `pattern` parts from the text."""
    parts = re.compile(pattern, re.ASCII | re.DOTALL)

    def part(name: str, text: str) -> str | None:
        return (found[name] or "").strip() if (found := parts.fullmatch(text)) else None

    def fits(texts: list[str]) -> bool:
        if len(texts) < _FEWEST_FOR_A_PATTERN or not all(part("id", text) for text in texts):
            return False
        worded = sum(bool(part("text", text)) for text in texts) * 2 > len(texts)
        return worded and len({part("id", text) for text in texts}) == len(texts)

    def remove(text: str) -> str:
        return text if (inner := part("text", text)) is None else inner

    return Wrapper("line_ids", "an id on every line", fits, remove, lambda t: part("id", t) or "")


_WRAPPERS = (
    Wrapper(
        "quoted_lines",
        "the quotes and escapes with which a program prints a string",
        _are_quoted,
        _unquoted,
        may_be_meant=True,
    ),
    Wrapper(
        "misread_encoding",
        "letters garbled by a wrong encoding, such as Ã¤ for ä",
        _are_misread,
        _decoded_again,
    ),
    _ids(rf"(?P<text>.*\s)?\({_ID}\)\s*"),
    _ids(rf"{_ID}(?P<text>\s.*)?"),
    Wrapper(
        "reasoning",
        "a model's reasoning, before a mark such as </think>",
        _changes(_after_reasoning, 0.02),
        _after_reasoning,
    ),
    Wrapper(
        "preamble",
        "a chat model's own remarks, such as 'Here is the translation:'",
        _changes(_without_chat, 0.05),
        _without_chat,
    ),
    Wrapper(
        "special_tokens",
        "a model's special tokens, such as <pad> or </s>",
        has_special_tokens,
        without_special_tokens,
    ),
    Wrapper(
        "language_tags", "language tags, such as deu_Latn", _changes(_untagged, 0.5), _untagged
    ),
)


def without_prompt(text: str, prompt: str) -> str:
    """What follows the prompt in a text that begins with it. A mere copy stays as it is."""
    prompt, bare = prompt.strip(), text.strip()
    return (prompt and bare.startswith(prompt) and bare[len(prompt) :].lstrip()) or text


def common_opening(texts: Sequence[str]) -> str:
    """The phrase up to a colon or a blank line with which most texts begin and go on, or ''."""
    chosen = sample(texts, _SAMPLED)
    openings = Counter(found[0] for text in chosen if (found := _OPENING.match(text.lstrip())))
    opening, count = next(iter(openings.most_common(1)), ("", 0))
    return opening if count >= _FEWEST_FOR_A_PATTERN and count * 2 > len(chosen) else ""


def repeats_prompts(texts: Sequence[str], prompts: Sequence[str]) -> bool:
    """Whether most texts begin with their prompt and go on."""
    rows = spread(0, len(texts), _SAMPLED).tolist()
    return sum(without_prompt(texts[at], prompts[at]) != texts[at] for at in rows) * 2 > len(rows)
