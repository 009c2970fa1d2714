"""A threshold that is dragged across the two classes' scores, and followed in the browser."""

from collections.abc import Callable
from pathlib import Path

import numpy as np
import streamlit as st

from core.probabilities.thresholds import OperatingPoint, ThresholdCurve
from core.wording import shortened
from reports.markup import piece
from tasks.classification.threshold import show_threshold
from tasks.classification.threshold_stops import STEPS, is_crowded, threshold_stops

_SCRIPT = Path(__file__).with_name("threshold.js").read_text("utf-8")
_BINS, _TICKS = 50, 5
_SHOWS = ("threshold", "precision", "recall", "f1", "tp", "fp", "fn", "tn")


def drag_threshold(
    curve: ThresholdCurve,
    threshold: float,
    classes: tuple[str, str],
    key: str,
    on_release: Callable[[float], None],
) -> None:
    """`classes` are the positive one and the rest. Only a new `key` moves the line from here."""
    stops = threshold_stops(curve, threshold)
    counts = np.log1p(curve.histogram(stops[:: STEPS // _BINS]))
    bins = (44 * counts / counts.max()).round(1).T.tolist()
    ticks = [show_threshold(stop) for stop in threshold_stops(curve, 0)[:: STEPS // (_TICKS - 1)]]
    scale = ", stretched near 0 and 1" * is_crowded(curve)
    label, rest = (shortened(name, 24) for name in classes)
    data = {
        "html": piece("classifiers.html", "threshold", bins, ticks, STEPS, label, rest, scale),
        "shows": _SHOWS,
        "stops": [{"threshold": stop, "shown": _shown(curve.at(stop))} for stop in stops.tolist()],
        "start": int(np.searchsorted(stops, threshold)),
    }

    def released() -> None:
        if (value := st.session_state[key].get("release")) is not None:
            on_release(float(value))

    component = st.components.v2.component(
        "threshold", html='<div class="sg-dragging"></div>', js=_SCRIPT, isolate_styles=False
    )
    component(key=key, data=data, on_release_change=released)


def _shown(point: OperatingPoint) -> list[str]:
    shares = (f"{share:.2%}" for share in (point.precision, point.recall, point.f1))
    counts = (f"{count:,}" for count in (point.tp, point.fp, point.fn, point.tn))
    return [show_threshold(point.threshold), *shares, *counts]
