"""The request's files, as the readers take them and as Home sorts them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from core.findings import InputError
from engine.legacy import Run, chosen_roles, chosen_sheet, header_choice
from inputs.decoding import unpack
from inputs.files import Reading
from inputs.language_models.arpa import DATA_HEADING
from inputs.language_models.columns import Options
from inputs.language_models.logprobs import starts_with_numbers
from inputs.names import has_word
from inputs.source import Source
from inputs.table import Table

_HEAD = 20_000
_SLOT_WORDS = {
    "logprobs": {"logprob", "logprobs", "logp", "nll"},
    "unigrams": {"unigram", "unigrams"},
    "counts": {"bigram", "bigrams", "count", "counts"},
    "train": {"train", "training", "corpus"},
}


def options(run: Run, source: Source) -> Options:
    """The user's choices for one file. The guess at its columns goes to the page."""

    def announce(table: Table, roles: Mapping[str, str]) -> None:
        preview = list(zip(*table.preview().values(), strict=True))
        run.readings.append(Reading(source.name, roles, preview))

    settings = run.settings
    roles = chosen_roles(settings, source.name)
    sheet = chosen_sheet(settings, source.name)
    return Options(settings["encoding"], header_choice(settings), roles, announce, sheet)


def place(sources: Sequence[Source]) -> list[Source]:
    """Give each file a slot by its beginning and its name. Of two bare texts, the longer trains."""
    placed = [replace(source, role=source.role or _slot(source)) for source in sources]
    texts = sorted((s for s in placed if s.role == "text"), key=lambda source: len(source.data))
    return [replace(s, role="train") if any(s is t for t in texts[1:]) else s for s in placed]


def _slot(source: Source) -> str:
    try:
        head = unpack(source.name, source.data)[:_HEAD].decode("utf-8-sig", "replace")
    except InputError:
        return "text"
    first_line = head.lstrip().partition("\n")[0].lower()
    if DATA_HEADING.search(head):
        return "arpa"
    if 'logprob"' in head or 'logprobs"' in head or "logprob" in first_line.replace("_", ""):
        return "logprobs"
    if starts_with_numbers(head.replace("\r", "")) and "-" in first_line:
        return "logprobs"
    named = (slot for slot, words in _SLOT_WORDS.items() if has_word(source.name, words))
    is_table = first_line.startswith((",", "previous")) or "\n<s>," in head
    return next(named, "counts" if is_table else "text")
