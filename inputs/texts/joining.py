"""Choosing which ids join the files, where a table has several columns of them."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from inputs.texts.texts import Column


def with_shared_ids(columns: Sequence[Column]) -> list[Column]:
    """The columns, each under the ids that its file has in common with the references."""
    anchor = next(column for column in columns if column.role == "reference")
    others = [column for column in columns if column.keys and column.keys is not anchor.keys]
    if not anchor.keys or not others or all(len(column.keys) < 2 for column in columns):
        return list(columns)
    # A key that repeats among the outputs cannot tell their rows apart.
    first = others[0].keys
    telling = [name for name, ids in first.items() if len(set(ids)) == len(ids)]
    if not telling:
        return list(columns)
    _, key = max(product(telling, anchor.keys), key=lambda pair: _fit(others[0], anchor, *pair))

    def best(column: Column) -> list[str]:
        return column.keys[max(column.keys, key=lambda own: _fit(column, anchor, own, key))]

    return [replace(column, ids=best(column)) if column.keys else column for column in columns]


def _fit(column: Column, anchor: Column, own: str, theirs: str) -> tuple[bool, bool]:
    """Ids under one name come first, unless no value is in both. Then those mostly in both."""
    ids = set(column.keys[own])
    shared = len(ids.intersection(anchor.keys[theirs]))
    return own == theirs and shared > 0, shared * 2 > len(ids)
