"""Inputs that are already counted: a confusion matrix, or the four cells of a 2×2 table."""

import numpy as np

from core.findings import Finding, Fix, InputError
from core.labels.classification import classification_from_matrix
from core.labels.patterns import Patterns
from core.wording import listed, quoted
from engine.legacy import Run, chosen_sheet
from engine.task import Slot
from inputs.arrow import text_array
from inputs.numbers import parse_numbers
from inputs.predictions.matrix import Matrix, is_matrix, read_matrix
from inputs.setting import Setting
from inputs.source import Source, system_names

_CELLS = {
    "tp": ("True positives", "Flagged, and rightly."),
    "fp": ("False positives", "Flagged, but should not have been: false alarms."),
    "fn": ("False negatives", "Not flagged, but should have been: misses."),
    "tn": ("True negatives", "Not flagged, and rightly."),
}
_LARGEST_SAVED_MATRIX = 1 << 20

COUNT_SLOTS = (
    Slot(
        "matrix",
        "Confusion matrix",
        "A row for each true class and a column for each predicted one.",
        "--matrix",
        many=False,
        table=True,
        typed_only=True,
    ),
    *(
        Slot(role, label, meaning, f"--{role}", many=False, short=True, typed_only=True)
        for role, (label, meaning) in _CELLS.items()
    ),
)
TRANSPOSED = Setting(
    "transposed",
    "The matrix's rows are predictions",
    bool,
    None,
    "Read a confusion matrix with true classes along the top. Left alone, its names decide.",
    place="fix",
)


def read_counts(run: Run) -> tuple[dict[str, Patterns], list[Finding]]:
    """The patterns of counted input, by name. Empty if the request has labelled rows instead."""
    request = run.request
    roles = {source.role for source in request.sources}
    kinds = [roles & set(_CELLS), roles & {"matrix"}, roles - {*_CELLS, "matrix"}]
    if sum(map(bool, kinds)) > 1:
        raise InputError("Give labelled rows, a confusion matrix or four counts, not a mixture.")
    if kinds[0]:
        return {"Classifier": _patterns(_four_cells(run), transposed=False)}, []
    sources = request.sources
    if not sources or not (kinds[1] or all(_is_saved_matrix(s, run) for s in sources)):
        return {}, []
    if len(sources) > 1:
        raise InputError(
            "Confusion matrices do not say which rows each model got right, so two cannot be "
            "compared. Score one at a time, or give the models' predictions."
        )
    matrix = read_matrix(*_as_read(sources[0], run))
    chosen = run.settings["transposed"]
    transposed = matrix.rows_predicted if chosen is None else chosen
    rows, columns = ("predictions", "true classes")[:: 1 if transposed else -1]
    message = f"The matrix's rows were read as the {rows}, and its columns as the {columns}."
    fix = Fix("It is the other way round", {"transposed": not transposed})
    note = Finding("matrix_axes", "notice", message, fixes=(fix,))
    name = "Classifier" if request.origin == "typed" else system_names(sources)[0]
    return {name: _patterns(matrix, transposed)}, [*matrix.findings, note]


def _as_read(source: Source, run: Run) -> tuple[str, bytes, str | None, str | None]:
    settings = run.settings
    return source.name, source.data, settings["encoding"], chosen_sheet(settings, source.name)


def _is_saved_matrix(source: Source, run: Run) -> bool:
    small = len(source.data) <= _LARGEST_SAVED_MATRIX and source.data.count(b"\n") <= 1000
    return source.role == "predictions" and small and is_matrix(*_as_read(source, run))


def _patterns(matrix: Matrix, transposed: bool) -> Patterns:
    counts = matrix.counts.T if transposed else matrix.counts
    return classification_from_matrix(counts, matrix.classes).patterns


def _four_cells(run: Run) -> Matrix:
    if absent := [label.lower() for role, (label, _) in _CELLS.items() if not run.request.of(role)]:
        raise InputError(f"Fill in the {listed(absent)}. Type 0 where there are none.")
    tp, fp, fn, tn = (_count(run.request.of(role)[0], _CELLS[role][0]) for role in _CELLS)
    return Matrix(("positive", "negative"), np.array([[tp, fn], [fp, tn]]))


def _count(source: Source, label: str) -> float:
    text = source.data.decode("utf-8", "replace").strip()
    try:
        count = float(parse_numbers(text_array([text]), str, ".")[0])
    except InputError:
        count = -1.0
    if count < 0 or not count.is_integer():
        raise InputError(f"{label}: {quoted(text)} is not a count. Give a whole number from 0 up.")
    return count
