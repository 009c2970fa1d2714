"""A classifier's score as other tools and papers would report it."""

from collections.abc import Iterator, Sequence

from core.labels.classification import scored_patterns
from core.labels.result import Classification
from core.wording import quoted
from engine.outcome import Convention, Outcome
from tasks.classification.detail import Classified

_READINGS = {
    "macro_f1": "the mean of the classes' F1",
    "accuracy": "the share of rows that are exactly right",
    "weighted_f1": "the classes' F1, weighted by their size",
    "micro_f1": "F1 of all classes' counts pooled",
    "f1_of_macro_means": "the F1 of macro precision and macro recall",
    "samples_f1": "the mean of each row's F1",
    "macro_recall": "the mean of the classes' recall, also called balanced accuracy",
    "macro_precision": "the mean of the classes' precision",
    "weighted_precision": "the classes' precision, weighted by their size",
    "micro_precision": "precision of all classes' counts pooled",
    "micro_recall": "recall of all classes' counts pooled",
    "mcc": "Matthews correlation",
}
_SAME_AS_ACCURACY = ("micro_precision", "micro_recall")
_OVER_SOME = ("macro_f1", "micro_f1", "f1_of_macro_means")
_FEW_CLASSES = 4


def conventions(outcome: Outcome[Classified], name: str) -> Iterator[Convention]:
    """Each positive class, each average, then the usual ways of leaving classes out."""
    result = outcome.detail.results[name]
    _, predicted, true = result.patterns.by_class
    golden = [label for label, count in zip(result.classes, true, strict=True) if count]

    if result.positive:
        others = [label for label in golden if label != result.positive and len(golden) == 2]
        for label in (result.positive, *others):
            note = f"of the class {quoted(label)} alone"
            yield from _under(result, ("f1", "precision", "recall"), note, positive=label)
    multi_label = result.patterns.multi_label
    yield from _under(result, [n for n in _READINGS if multi_label or n not in _SAME_AS_ACCURACY])
    if 0 < len(golden) < len(result.classes):
        note = "over the classes that are ever true"
        yield from _under(result, ("macro_f1", "macro_recall", "macro_precision"), note, golden)
    if len(result.averaged) < len(result.classes):
        yield from _under(result, _OVER_SOME, "over the classes you chose", result.averaged)
    if len(golden) > 2:
        commonest = result.classes[true.argmax()]
        for label in golden if len(golden) <= _FEW_CLASSES else [commonest]:
            rest = [other for other in golden if other != label]
            yield from _under(result, _OVER_SOME, f"without the class {quoted(label)}", rest)
    if multi_label or not (predicted.all() and true.all()):
        names = ("macro_precision", "macro_recall", "f1_of_macro_means", "samples_f1")
        yield from _under(result, names, "with 0/0 counted as 1", zero_division=1)


def _under(
    result: Classification,
    names: Sequence[str],
    note: str = "",
    average_over: Sequence[str] = (),
    positive: str | None = None,
    zero_division: int = 0,
) -> Iterator[Convention]:
    other = scored_patterns(result.patterns, positive, average_over or None, 1.0, zero_division)
    settings = {"average_over": list(average_over), "zero_division": zero_division}
    for name in names:
        if name in other.scores and (name in result.scores or positive):
            metric = other.recipes[name].metric
            how = ", ".join(filter(None, [_READINGS.get(name), note]))
            chosen = {"metric": name, **settings, **({"positive": positive} if positive else {})}
            description = f"{metric.label} {how}" if positive else f"{metric.label}: {how}"
            yield Convention(metric, description, other.scores[name], chosen)
