"""What the names in a training log say: which series is which loss, and of which run."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from core.curves.story import Side
from inputs.names import has_word, name_words

_LOSS = {"loss", "losses", "nll", "cost", "xent", "ce", "crossentropy", "logloss", "mlogloss"}
_PERPLEXITY = {"ppl", "perplexity", "perp"}
_ERRORS = {"error", "err", "mse", "rmse", "mae", "wer", "cer", "bpc", "bpb"}
_TRAINING = {"train", "training", "trn", "tr"}
_VALIDATION = {
    "val",
    "valid",
    "validation",
    "validate",
    "eval",
    "evaluation",
    "dev",
    "heldout",
    "vld",
}
_TEST = {"test", "testing"}
_FILLER = {"total", "avg", "average", "mean", "epoch", "step", "batch", "metrics", "value", "set"}
_NOT_A_LOSS = {"scale", "scaler", "weight", "best", "min", "max", "std", "grad", "lr", "time"}
_OTHER_MEASURES = {"acc", "accuracy", "auc", "bleu", "precision", "recall", "lr", "rate", "norm"}
_JOINED = re.compile(r"(?i)(?<![a-z])(train|val|valid|eval|test|dev)(loss)")
_SPACED = re.compile(r"(?i)(cross|held)[ _-](entropy|out)")
_EXPORT_COLUMN = re.compile(r"(.+) - ([^ ].*)")
_EXPORT_FILE = re.compile(r"run[-_](.*)-tag-.*")
_ROLE_WORD = re.compile(
    rf"(?i)(?<![a-z])({'|'.join(_LOSS | _TRAINING | _VALIDATION | _TEST)})(?![a-z])[ _./-]*"
)

HEADER_WORDS = _LOSS | _TRAINING | _VALIDATION | {"value", "iter", "iteration", "epochs", "steps"}


@dataclass(frozen=True)
class LossName:
    """A series' name, taken apart.

    Attributes:
        run: The run that a Weights & Biases export puts in front, as in 'gpt2 - train/loss'.
        side: Training or validation, if it says.
        rest: Any other words, such as 'box' in 'train/box_loss'.
        rank: Lower for the likelier of two names for one curve: validation before test.
    """

    run: str
    side: Side | None
    rest: str
    rank: int


def loss_name(name: str) -> LossName:
    """Take a name apart, whether or not it is a loss's."""
    run, words = _split(name)
    side: Side | None = None
    if _VALIDATION.intersection(words) or _TEST.intersection(words):
        side = "validation"
    elif _TRAINING.intersection(words):
        side = "training"
    known = _LOSS | _PERPLEXITY | _TRAINING | _VALIDATION | _TEST | _FILLER
    rest = " ".join(word for word in words if word not in known)
    # Of a loss logged both ways, training is read by step and validation by epoch.
    coarse = ("epoch" in words) != (side == "validation") and not {"step", "epoch"}.isdisjoint(
        words
    )
    return LossName(run, side, rest, 2 * bool(_TEST.intersection(words)) + coarse)


def is_loss(name: str) -> bool:
    """Whether a name is a loss's, or just says 'train' or 'validation'."""
    words = _split(name)[1]
    if _NOT_A_LOSS.intersection(words) or is_other_measure(" ".join(words)):
        return False
    return bool(_LOSS.intersection(words)) or is_side(" ".join(words))


def is_side(name: str) -> bool:
    """Whether a name just says 'train', 'validation' or the like."""
    words = _split(name)[1]
    return len(words) == 1 and words[0] in _TRAINING | _VALIDATION | _TEST


def is_perplexity(name: str) -> bool:
    """Whether a name is a perplexity's, and not its logarithm's."""
    words = set(_split(name)[1])
    return bool(words & _PERPLEXITY) and not words & (_LOSS | _NOT_A_LOSS | {"log", "ln"})


def is_validation_error(name: str) -> bool:
    """Whether a name is that of a measure on validation data which, like a loss, should fall."""
    words = set(_split(name)[1])
    return (
        bool(words & _ERRORS) and not words & _NOT_A_LOSS and loss_name(name).side == "validation"
    )


def is_other_measure(name: str) -> bool:
    """Whether a name is that of an accuracy, a learning rate or the like."""
    return has_word(name, _OTHER_MEASURES) and not has_word(name, _LOSS)


def guess_losses(names: Iterable[str]) -> dict[str, Side]:
    """The series to draw, each with its side.

    A run's plain loss wins over its parts. Where there is no plain loss, every series is drawn.
    A perplexity stands in for a loss that the run lacks.
    """
    names = list(names)
    runs: dict[str, dict[str, LossName]] = {}
    for name in filter(is_loss, names):
        parts = loss_name(name)
        runs.setdefault(parts.run, {})[name] = parts
    chosen: dict[tuple[str, str, Side], str] = {}
    for run, losses in runs.items():
        has_plain = any(not parts.rest for parts in losses.values())
        for name, parts in sorted(losses.items(), key=lambda e: (bool(e[1].rest), e[1].rank)):
            chosen.setdefault(
                (run, "" if has_plain else parts.rest, parts.side or "training"), name
            )
    covered = {(run, side) for run, _, side in chosen}
    for name in sorted(filter(is_perplexity, names), key=lambda name: loss_name(name).rank):
        parts = loss_name(name)
        side = parts.side or "training"
        if (parts.run, side) not in covered and (parts.side or parts.run not in runs):
            chosen[parts.run, "", side] = name
            covered.add((parts.run, side))
    return {name: side for (_, _, side), name in chosen.items()}


def run_of_file(label: str) -> str:
    """A file's name without the words that say which curve it holds: 'bert' for 'bert-val-loss'."""
    exported = _EXPORT_FILE.fullmatch(label)
    return _ROLE_WORD.sub("", exported[1] if exported else label).strip(" _./-")


def _split(name: str) -> tuple[str, tuple[str, ...]]:
    exported = _EXPORT_COLUMN.fullmatch(name)
    run, series = exported.groups() if exported else ("", name)
    if not run_of_file(run):
        run, series = "", name
    return run, name_words(
        _SPACED.sub(lambda m: (m[1] + m[2]).lower(), _JOINED.sub(r"\1 \2", series))
    )
