"""The public call: a tagger's scores from its tags or its spans."""

from collections.abc import Iterable, Mapping
from itertools import chain
from typing import Any

import numpy as np

from ..findings import InputError
from ..wording import counted, listed, quoted
from .result import Entities
from .schemes import SCHEMES, decode_tags, detect_scheme
from .spans import Spans, collect_spans
from .tags import PREFIXES, Tags, parse_tags

_OTHER_NAMES = {"BIO": "IOB2", "IOBES": "BIOES", "BILUO": "BILOU"}


def entity_scores(
    true: Iterable[Any],
    predicted: Iterable[Any],
    *,
    strict: bool = False,
    scheme: str | None = None,
) -> Entities:
    """Precision, recall and F1 over whole entities, equal to seqeval's.

    Args:
        true: For each sentence, a list of tags (`["B-PER", "I-PER", "O"]`) or a list of
            `(start, end, type)`, which may overlap.
        predicted: The tagger's, in the same form.
        strict: Drop entities whose tags break the scheme, as seqeval's strict mode does. By
            default they count, as in conlleval: an `I-` after `O` opens an entity.
        scheme: `IOB2`, `IOB1`, `BIOES`, `BILOU` or `IOE2`, for `strict`. By default it is found
            from the tags.

    Raises:
        InputError: The lengths differ, or a tag or a span cannot be read.
    """
    gold, marked = _sentences(true, "true entities"), _sentences(predicted, "predictions")
    if len(gold) != len(marked):
        raise InputError(
            f"There are {counted(len(gold), 'true sentence')} but {len(marked):,} predicted. "
            "Give the same sentences, in the same order."
        )
    if scheme is not None and not strict:
        raise InputError("A scheme changes the score only with strict=True. Give both or neither.")
    first = next(chain.from_iterable(chain(gold, marked)), None)
    if not isinstance(first, str) and not np.isscalar(first):
        spans = collect_spans(gold, "true entities"), collect_spans(marked, "predictions")
        return Entities(*spans, "spans")
    tags = parse_tags(gold, "true tags"), parse_tags(marked, "predicted tags")
    _check_tokens(*tags)
    if not strict:
        return Entities(decode_tags(tags[0]), decode_tags(tags[1]), "conlleval")
    true_scheme = _scheme_name(scheme) if scheme else detect_scheme(tags[0])
    own_scheme = true_scheme if scheme else detect_scheme(tags[1], true_scheme)
    return Entities(
        decode_strictly(tags[0], true_scheme),
        decode_strictly(tags[1], own_scheme),
        f"strict {true_scheme}",
    )


def decode_strictly(tags: Tags, scheme: str) -> Spans:
    """The entities that keep to a scheme. Tags with prefixes that it lacks are refused."""
    foreign = ~np.array([prefix in SCHEMES[scheme].prefixes for prefix in PREFIXES])[tags.prefixes]
    if foreign.any():
        tag = tags.written.classes[tags.written.codes[foreign.argmax()]]
        raise InputError(
            f"{scheme} has no tag like {quoted(tag)}. Choose the scheme {detect_scheme(tags)}."
        )
    return decode_tags(tags, SCHEMES[scheme])


def _scheme_name(scheme: object) -> str:
    name = str(scheme).upper()
    if (name := _OTHER_NAMES.get(name, name)) not in SCHEMES:
        raise InputError(f"There is no scheme {quoted(name)}. Choose {listed(SCHEMES, last='or')}.")
    return name


def _sentences(values: Any, what: str) -> list[Any]:
    sentences = list(values) if isinstance(values, Iterable) else [values]
    if not sentences:
        raise InputError("There are no sentences to score. Give at least one.")
    kinds = set(map(type, sentences))
    if any(issubclass(kind, str | Mapping) or not hasattr(kind, "__len__") for kind in kinds):
        raise InputError(f"The {what} must be a list of sentences, each a list of tags or spans.")
    return sentences


def _check_tokens(true: Tags, predicted: Tags) -> None:
    expected, given = np.diff(true.bounds), np.diff(predicted.bounds)
    if (differing := np.flatnonzero(expected != given)).size:
        at = differing[0]
        raise InputError(
            f"Sentence {at + 1:,} has {counted(expected[at], 'true tag')} but {given[at]:,} "
            "predicted. Give one tag for each token."
        )
