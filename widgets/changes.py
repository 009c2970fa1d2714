"""The items that one system fixed and broke against the baseline."""

import numpy as np

from core.wording import counted
from engine import item_list
from engine.evaluation import Evaluation
from engine.outcome import Detail
from widgets.controls import pick, pick_in_line
from widgets.escape import escape_markdown
from widgets.items import OpenItem, item_table
from widgets.pieces import show_heading


def changes_tab(open_item: OpenItem[Detail], evaluation: Evaluation[Detail]) -> None:
    """Items that score better or worse than with the baseline, the largest change first."""
    task, items, old = evaluation.task, evaluation.outcome.items, evaluation.baseline
    assert items is not None
    statistics = evaluation.statistics()
    others = [s.name for s in evaluation.ranked if s.name != old and s.name in statistics]
    new = pick(f"System to set against {escape_markdown(old)}", others, f"{task.name}.new")
    gain = item_list.leads(evaluation, [new, old])
    up, down = ("fixed", "broken") if statistics[new].right_or_wrong else ("better", "worse")
    changed = {up.title(): np.flatnonzero(gain > 0), down.title(): np.flatnonzero(gain < 0)}
    better, worse = map(len, changed.values())
    show_heading(
        f"From {old} to {new}: {counted(better, items.noun, items.nouns)} {up}, {worse:,} {down}"
    )
    kind = pick_in_line("Which changes", list(changed), f"{task.name}.changed")
    order = changed[kind][np.argsort(-abs(gain[changed[kind]]), kind="stable")]
    key = f"{kind}.{old}.{new}.{evaluation.metric.name}"
    item_table(evaluation, order, [old, new], key, open_item)
