"""The Threshold tab: move a line through the rows, and watch precision trade against recall."""

import math
from collections.abc import Mapping
from functools import partial
from typing import Any

import streamlit as st

from charts import thresholds as charts
from core.findings import InputError
from core.probabilities.thresholds import OperatingPoint, ThresholdCurve
from core.wording import counted, quoted
from engine.evaluation import Evaluation
from tasks.classification.detail import Classified
from tasks.classification.threshold import SAME_DATA, find_point, show_threshold, with_choice
from tasks.shared.classifiers.probabilities import AVERAGE_PRECISION, ROC_AUC, Probabilities
from widgets.controls import bound, pick
from widgets.escape import escape_markdown
from widgets.pieces import show_chart, show_heading, show_table
from widgets.work import change_settings

_CHOSEN = "chosen threshold"


def threshold_tab(evaluation: Evaluation[Classified]) -> None:
    """One class against the rest, for the models that have a probability for it."""
    task = evaluation.task
    probabilities, positive = evaluation.detail.probabilities, evaluation.detail.positive
    names = [s.name for s in evaluation.ranked if s.name in probabilities]
    if not (names := [name for name in names if probabilities[name].classes]):
        raise InputError(
            "A threshold needs a class's probability in every row, and these files have only one "
            "class's a row. Save a probability for every class."
        )
    with st.container(horizontal=True):
        name = pick("System", names, f"{task.name}.system")
        classes = sorted(probabilities[name].classes, key=lambda label: label != positive)
        label = pick("Class to look for", classes, f"{task.name}.threshold.class.{positive}")
    curves = _curves(evaluation, probabilities, label)
    others = [other for other in probabilities[name].rows.classes if other != label]
    rest = others[0] if len(others) == 1 else "anything else"
    middle = charts.span(curves[name]) / 2
    start = evaluation.detail.thresholds.get(name, middle) if label == positive else middle
    point = _slider(evaluation, name, label, curves[name], start, len(others) == 1)
    show_chart(
        charts.score_spread(curves[name], point.threshold, label, rest),
        "The rows along their score",
        "Rows right of the line are flagged. Moving it left finds more, with more false alarms.",
    )
    _counts(point, label, rest)
    if curves[name].positives and curves[name].negatives:
        _trade_offs(evaluation, curves, point)


def _curves(
    evaluation: Evaluation[Any], probabilities: Mapping[str, Probabilities], label: str
) -> dict[str, ThresholdCurve]:
    """Each model's curve for one class. Only the latest class is kept, as curves are large."""
    kept: dict[str, dict[str, ThresholdCurve]] = evaluation.remember("threshold curves", dict)
    if label not in kept:
        kept.clear()
        found = {name: read.curve(label) for name, read in probabilities.items()}
        kept[label] = {name: curve for name, curve in found.items() if curve is not None}
    return kept[label]


def _slider(
    evaluation: Evaluation[Any],
    name: str,
    label: str,
    curve: ThresholdCurve,
    start: float,
    two_classes: bool,
) -> OperatingPoint:
    """The slider and the finders that move it. A found threshold keeps all its digits."""
    chosen: dict[tuple[str, str], tuple[float, str, str]] = evaluation.remember(_CHOSEN, dict)
    threshold, note, rule = chosen.get((name, label), (start, "", ""))

    def move(value: float, why: str = "", rule: str = "") -> None:
        chosen[name, label] = value, why, rule

    def find(goal: str) -> None:
        wanted = st.session_state["threshold.wanted"]
        point = find_point(curve, goal, wanted / 100)
        aim = "has the best F1" if goal == "f1" else f"reaches {wanted:g}% {goal}"
        if point is None:
            move(threshold, f"No threshold {aim}.")
        else:
            rule = "best-f1" if goal == "f1" else f"{goal}={wanted:g}%"
            why = f"The threshold {show_threshold(point.threshold)} {aim}. {SAME_DATA}"
            move(point.threshold, why, rule)

    end = charts.span(curve)
    digits = 3 - round(math.log10(end))
    keep = bound(f"threshold.slider.{digits}", round(min(threshold, end), digits), move)
    st.slider("Threshold", 0.0, end, step=end / 1000, format=f"%.{digits}f", **keep)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.button("Best F1", on_click=partial(find, "f1"))
        with st.popover("Reach a target"):
            st.number_input("Target (%)", 1.0, 100.0, 90.0, 1.0, "%g", key="threshold.wanted")
            for goal in ("precision", "recall"):
                st.button(f"Reach this {goal}", on_click=partial(find, goal))
        if two_classes:
            # A number is for this model alone. By a rule, the others find their own too.
            detail = evaluation.detail
            before = evaluation.request.values.threshold if label == detail.positive else None
            others = [
                n for n, read in detail.probabilities.items() if rule and label in read.classes
            ]
            choice = with_choice(before, name, rule or repr(threshold), others)
            applied = evaluation.task, {"threshold": choice, "positive": label}
            tip = "The verdict, the other tabs and the exports then follow it."
            st.button("Use for all scores", help=tip, on_click=change_settings, args=applied)
        if note:
            st.caption(escape_markdown(note))
    return curve.at(threshold)


def _counts(point: OperatingPoint, label: str, rest: str) -> None:
    with st.container(horizontal=True, gap="medium"):
        with st.container(key="half-threshold-scores", gap="xsmall"):
            with st.container(horizontal=True, gap="medium"):
                scores = {"Precision": point.precision, "Recall": point.recall, "F1": point.f1}
                for title, value in scores.items():
                    st.metric(title, f"{value:.2%}", width="content")
            words = (
                f"Of {counted(point.tp + point.fp, 'row')} flagged as {quoted(label)}, "
                f"{point.tp:,} truly are. Another {point.fn:,} went unflagged."
            )
            empty = "Nothing is flagged, so precision is 0/0, which counts as 0."
            st.markdown(escape_markdown(words if point.tp + point.fp else empty))
        with st.container(key="half-threshold-matrix"):
            show_table(
                ["Truly", "Flagged", "Not flagged"],
                [
                    [label, f"{point.tp:,}", f"{point.fn:,}"],
                    [rest, f"{point.fp:,}", f"{point.tn:,}"],
                ],
            )


def _trade_offs(
    evaluation: Evaluation[Any], curves: Mapping[str, ThresholdCurve], point: OperatingPoint
) -> None:
    names = evaluation.outcome.names
    with st.container(horizontal=True):
        with st.container(key="half-precision-recall"):
            note = "Every threshold at once. The ring is yours; top right is best."
            show_chart(charts.precision_recall(curves, names, point), "Precision and recall", note)
        with st.container(key="half-roc"):
            note = "The same against false alarms; top left is best."
            show_chart(charts.roc(curves, names, point), "ROC curve", note)
    show_heading("Areas under the curves")
    rows = [
        [name, AVERAGE_PRECISION.show(curve.average_precision), ROC_AUC.show(curve.roc_auc)]
        for name, curve in curves.items()
    ]
    show_table(["System", AVERAGE_PRECISION.label, ROC_AUC.label], rows)
    st.caption(
        escape_markdown(" ".join(f"{m.label}: {m.meaning}" for m in (AVERAGE_PRECISION, ROC_AUC)))
    )
