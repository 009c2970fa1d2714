"""Which columns of a table hold the right answers."""

from collections.abc import Mapping, Sequence

from core.findings import Finding, InputError
from core.wording import listed, quoted
from inputs.predictions.headers import (
    ID,
    LABEL,
    NO_MODEL,
    PREDICTED,
    SCORE,
    TRUE,
    column_key,
    model_name,
    outline,
    splits,
)
from inputs.predictions.roles import Profile, having, role_fixes
from inputs.table import Table

_MOST_TRIED = 20


def named_truth(
    table: Table, columns: Mapping[str, Profile], chosen: Mapping[str, str]
) -> dict[str, str]:
    """The roles `true` and `target`, where the user or the columns' names give them."""
    given = {name: chosen[name] for name in having(chosen, "true", "target")}
    if "true" in given.values():
        return given
    free = [column for name, column in columns.items() if name not in chosen]
    targets = _target_family(free, TRUE)
    rest = [column for column in free if column.name not in targets]
    best = _best_named(table, rest, _predicted_keys(columns, chosen))
    if best and best.is_fractional and best.is_share:
        targets = targets or [best.name]
    elif best:
        given[best.name] = "true"
    else:
        targets = targets or _target_family(free, LABEL) or _flags_named_elsewhere(free)
    return given | dict.fromkeys(targets, "target")


def unnamed_truth(
    columns: Mapping[str, Profile], chosen: Mapping[str, str], gold_file: bool
) -> dict[str, str]:
    """The same roles from the values alone, or nothing if the values do not tell."""
    free = [column for name, column in columns.items() if name not in chosen]
    labels = label_columns(free)
    if gold_file:
        shares = [column.name for column in free if column.is_share]
        if len(shares) > 1 and all(column.is_flag for column in labels):
            return dict.fromkeys(shares, "target")
        labels = labels or free[:1] * (len(free) == 1)
    if answers := _predicted_keys(columns, chosen):
        labels = [column for column in labels if column.overlap(answers) >= 0.5] or labels
    else:
        in_names = {
            column_key(middle) for c in free if c.is_fractional for _, middle in splits(c.name)
        }
        labels = [c for c in labels if in_names >= set(map(column_key, c.distinct))] or labels
    if len(labels) > 1 and not gold_file:
        labels = [c for c in labels if any(c.overlap(set(o.keys)) >= 0.5 for o in labels if o != c)]
        return {labels[0].name: "true"} if labels else {}
    return {labels[0].name: "true"} if len(labels) == 1 else {}


def doubts(
    table: Table,
    columns: Mapping[str, Profile],
    chosen: Mapping[str, str],
    roles: Mapping[str, str],
) -> list[Finding]:
    """Where no column is called a prediction, one called `label` may be the model's after all."""
    true = next(iter(having(roles, "true")), None)
    if (
        true is None
        or true in chosen
        or _rank(columns[true]) > 2
        or _predicted_keys(columns, chosen)
    ):
        return []
    free = [column for name, column in columns.items() if name != true and name not in chosen]
    others = [c.name for c in label_columns(free)[:_MOST_TRIED] if c.agrees_with(columns[true])]
    following = table.names[table.names.index(true) + 1 :][:1]
    if others and following and columns[following[0]].words in ({"score"}, {"confidence"}):
        raise _which_is_true(table, [*others, true])
    return [guessed_true(table, true, others)] if others and _rank(columns[true]) == 1 else []


def guessed_true(table: Table, taken: str, others: Sequence[str]) -> Finding:
    """The notice that another column could be the true label."""
    message = (
        f"{table.name} does not say which column is the true label, so {quoted(taken)} was taken. "
        "The other way round, precision and recall change places."
    )
    fixes = tuple(role_fixes(table, others[:3], "true"))
    return Finding("guessed_true", "notice", message, table.name, None, fixes)


def label_columns(columns: Sequence[Profile]) -> list[Profile]:
    """The columns that could be true labels, by their values and for want of another name."""
    found = [c for c in columns if c.could_be_labels and not c.words & (PREDICTED | SCORE | ID)]
    leads_with_ids = len(found) > 1 and found[0] is columns[0] and found[0].is_unique
    if leads_with_ids and not found[1].is_unique and found[1].overlap(set(found[0].keys)) < 1:
        return found[1:]
    return found


def _predicted_keys(columns: Mapping[str, Profile], chosen: Mapping[str, str]) -> set[str]:
    return {
        key
        for name, column in columns.items()
        if chosen.get(name) == "predicted"
        or (name not in chosen and column.words & PREDICTED and column.could_be_labels)
        for key in column.keys
    }


def _rank(column: Profile) -> int:
    """How plainly a name says 'true label': 4 for `y_true`, down to 1 for `product_category`."""
    found, pure = column.words, not model_name(column.name)
    if found & (PREDICTED | SCORE) or not found & (TRUE | LABEL):
        return 0
    if not pure and (not column.could_be_labels or found & (NO_MODEL - {"correct", "is"})):
        return 0
    if found & (TRUE | {"correct"}):
        return 4 if pure else 3
    return 2 if pure else 1


def _best_named(table: Table, free: Sequence[Profile], answers: set[str]) -> Profile | None:
    def fits(column: Profile) -> bool:
        return column.overlap(answers) >= 0.3

    def answered(column: Profile) -> bool:
        """With no column named as a prediction, a stance's `target` must not beat its `label`."""
        others = (other for other in label_columns(free)[:_MOST_TRIED] if other is not column)
        return fits(column) if answers else any(other.agrees_with(column) for other in others)

    merit = {
        column.name: (
            answered(column),
            not column.is_prose,
            rank > 1,
            not column.is_fractional,
            rank,
        )
        for column in free
        if (rank := _rank(column))
    }
    if not merit:
        return None
    best = [column for column in free if merit.get(column.name) == max(merit.values())]
    if not fits(best[0]) and any(fits(column) for column in label_columns(free)):
        return best[0] if _rank(best[0]) == 4 or best[0].words & {"label"} else None
    if _rank(best[0]) == 1 and len(best) > 1:
        return None
    rivals = [column for column in best if not _same_grouping(column, best[0])]
    if rivals:
        raise _which_is_true(table, [best[0].name, *(column.name for column in rivals)])
    return best[0]


def _which_is_true(table: Table, names: Sequence[str]) -> InputError:
    return InputError(
        f"{table.name}: {listed(map(quoted, names), last='or')} could each be the true label. "
        "Say which it is.",
        role_fixes(table, names, "true"),
    )


def _same_grouping(one: Profile, other: Profile) -> bool:
    """Whether two columns say the same in other words, as `label` and `label_name` do."""
    pairs = set(zip(one.cells, other.cells, strict=True))
    return len(pairs) == len(set(one.cells)) == len(set(other.cells))


def _target_family(free: Sequence[Profile], role_words: frozenset[str]) -> list[str]:
    families: dict[str, list[str]] = {}
    for column in free:
        named = column.words & role_words and not column.words & PREDICTED
        if named and model_name(column.name) and column.is_share:
            shape = outline(column.name, role_words | SCORE)
            if not (shape.startswith("…") and column.words & SCORE):
                families.setdefault(shape, []).append(column.name)
    return next((names for names in families.values() if len(names) > 1), [])


def _flags_named_elsewhere(free: Sequence[Profile]) -> list[str]:
    """0/1 columns such as `toxic` and `rude`, beside `toxic_pred` and `rude_pred`."""
    answers = [column for column in free if column.words & (PREDICTED | SCORE)]
    middles = {middle for column in answers for _, middle in splits(column.name)}
    flags = [c.name for c in free if c.name in middles and c not in answers and c.is_flag]
    return flags if len(flags) > 1 else []
