"""Classifier files as a task takes them. Classification and Cross-entropy share all of this."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import Bools, Ints
from core.findings import Fix, InputError
from core.labels.encoding import Labels
from core.labels.label_sets import LabelSets
from core.wording import listed, quoted
from engine.legacy import Run, chosen_roles, chosen_sheet, header_choice
from engine.task import Slot
from inputs.arrow import float_values, mask_array, text_array
from inputs.files import Reading
from inputs.names import find_name
from inputs.predictions.data import Predictions
from inputs.predictions.names import is_names_file
from inputs.predictions.options import File, ReadOptions
from inputs.predictions.read import read_predictions
from inputs.predictions.sheets import is_gold_list
from inputs.setting import Setting
from inputs.source import Source, system_names
from inputs.table import Table
from inputs.test_set import Column, Items

FILE_SLOTS = (
    Slot(
        "predictions",
        "Predictions",
        "A table with true labels and a model's predictions or probabilities, or one file a model.",
        table=True,
    ),
    Slot(
        "gold",
        "True labels, if in a file of their own",
        "One label a line, or a table. Joined by an id column if both files have one.",
        "--gold",
        many=False,
    ),
    Slot(
        "names",
        "Class names",
        "Names for numbered classes: a number and a name a line, or JSON with id2label.",
        "--names",
        many=False,
        folded=True,
    ),
)

READING_SETTINGS = (
    Setting(
        "missing",
        "Rows without a label",
        str,
        "ask",
        "What to do about an empty cell, or an id that has no prediction.",
        {"ask": "Stop and ask", "skip": "Leave them out", "wrong": "Count them as wrong"},
        place="fix",
    ),
    Setting(
        "join",
        "Match rows of several files",
        str,
        "auto",
        "By an id column where both files have one, and otherwise in order.",
        {"auto": "Automatic", "position": "In order", "index": "By the unnamed first column"},
        place="fix",
    ),
    Setting(
        "labels_per_row",
        "Labels in a cell",
        str,
        "auto",
        "Whether a cell such as 'a|b' is one label or several.",
        {"auto": "Automatic", "one": "One", "several": "Several"},
        place="fix",
    ),
    Setting(
        "merge_spellings",
        "Merge spellings of a label",
        bool,
        False,
        "Read true labels that differ only in case or spacing as one class.",
        place="fix",
    ),
    Setting(
        "drop_duplicates",
        "Keep the first row of each id",
        bool,
        False,
        "Leave out rows that repeat an id.",
        place="fix",
    ),
    Setting("rename", "Rename predictions", dict, {}, "OLD=NEW, for each label.", place="fix"),
    Setting(
        "leave_out",
        "Leave out true labels",
        list,
        [],
        "Rows with these true labels, as the file spells them, are not scored.",
        place="fix",
    ),
    Setting("only", "Score only some rows", dict, {}, "COLUMN=VALUE: split=test.", place="fix"),
)
"""Each is the field of `ReadOptions` with the same name."""


def place_files(sources: Sequence[Source]) -> list[Source]:
    """Slots for dropped files. Unless a name makes it plain, the reader finds the true labels."""
    roles = {}
    if names := [source for source in sources if is_names_file(source.name)]:
        roles[names[-1].name] = "names"
    if len(golds := [source for source in sources if is_gold_list(source.name)]) == 1:
        roles[golds[0].name] = "gold"
    if len(roles) == len(sources):
        roles = {name: role for name, role in roles.items() if role == "names" and len(roles) > 1}
    return [replace(source, role=roles.get(source.name, "predictions")) for source in sources]


def read_inputs(run: Run, needs_scores: bool = False) -> Predictions:
    """Read a request's files. `needs_scores` is for a task that scores the probabilities."""
    settings, request = run.settings, run.request

    def files(role: str) -> list[File]:
        sources = request.of(role)
        return [
            File(
                s.name,
                system,
                s.data,
                chosen_roles(settings, s.name),
                chosen_sheet(settings, s.name),
            )
            for s, system in zip(sources, system_names(sources), strict=True)
        ]

    def report(table: Table, roles: Mapping[str, str]) -> None:
        rows = list(zip(*table.preview().values(), strict=True))
        run.readings.append(Reading(table.name, roles, rows))

    options = ReadOptions(
        header=header_choice(settings),
        encoding=settings["encoding"],
        needs_scores=needs_scores,
        **{setting.key: settings[setting.key] for setting in READING_SETTINGS},
    )
    gold, names = (next(iter(files(role)), None) for role in ("gold", "names"))
    predictions = read_predictions(files("predictions"), gold, names, options, report)
    _check_chosen_columns(run)
    return predictions


def row_items(
    predictions: Predictions, outputs: Mapping[str, Column], keep: Bools | None = None
) -> Items:
    """The rows with their text, true label and groups. `outputs` has only the rows to `keep`."""

    def having(*roles: str) -> dict[str, Column]:
        found = {n: c for n, c in predictions.extras.items() if predictions.roles[n] in roles}
        return {name: kept(cells) for name, cells in found.items()}

    def kept(cells: Column) -> Column:
        return cells if keep is None else cells.filter(mask_array(keep))

    texts = having("text")
    columns = {_heading(name, "Text"): cells for name, cells in texts.items()}
    if predictions.gold is not None:
        columns["True label"] = kept(label_column(predictions.gold))
    lines = predictions.origin.lines if keep is None else predictions.origin.lines[keep]
    return Items(
        "row",
        len(lines),
        columns | {_heading(name, "Id"): cells for name, cells in having("id").items()},
        outputs,
        lines,
        {_heading(name, "Group"): cells for name, cells in having("slice").items()},
        next(map(_lengths, texts.values()), None),
        next(iter((having("document") or having("sequence")).values()), None),
    )


def label_column(labels: Labels | LabelSets) -> Column:
    """Labels as a column of text, with a row's several labels joined by commas."""
    if isinstance(labels, Labels):
        return pa.DictionaryArray.from_arrays(_int32(labels.codes), text_array(labels.classes))
    starts = np.searchsorted(labels.rows, np.arange(labels.size + 1))
    names = text_array(labels.classes).take(_int32(labels.labels.codes))
    return pc.binary_join(pa.ListArray.from_arrays(_int32(starts), names), text_array([", "])[0])


def _int32(values: Ints) -> pa.Array:
    buffer = pa.py_buffer(values.astype(np.int32))
    return pa.Array.from_buffers(pa.int32(), len(values), [None, buffer])


def _heading(column: str, plain: str) -> str:
    """'Text (column 2)' says more than 'column 2'."""
    number = column.removeprefix("column ")
    return f"{plain} (column {number})" if number != column else column


def _lengths(texts: Column) -> Ints:
    return float_values(pc.count_substring(texts, " ")).astype(np.int32) + 1


def _check_chosen_columns(run: Run) -> None:
    """Refuse a role for a column that no file has, so that a slip of the hand is not ignored."""
    for key in run.settings["column"]:
        for reading in run.readings:
            name = key.removeprefix(f"{reading.file}:")
            numbers = map(str, range(1, len(reading.roles) + 1))
            if find_name(name, reading.roles) or name in numbers:
                break
        else:
            columns = dict.fromkeys(name for reading in run.readings for name in reading.roles)
            raise InputError(
                f"No file has a column {quoted(key)}. Choose "
                f"{listed(map(quoted, columns), 12, 'or')}.",
                [Fix("Guess the columns again", {"column": {}})],
            )
