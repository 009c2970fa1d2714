"""Perplexities that a log has in place of a loss."""

from dataclasses import replace

import numpy as np

from core.curves.curve import Curve
from core.findings import Finding
from core.wording import listed, quoted
from inputs.logs.naming import is_perplexity
from inputs.logs.series import Log, Series


def as_losses(file: str, log: Log) -> Log:
    """The log with each perplexity as its natural logarithm, so that all curves are losses."""
    found = [
        one for one in log.series if is_perplexity(one.name) and not (one.curve.values < 1).any()
    ]
    if not found:
        return log
    names = listed(dict.fromkeys(quoted(one.name) for one in found))
    message = f"{file} has perplexity in {names}. Its natural logarithm was taken as the loss."
    return replace(
        log,
        series=[_logarithm(one) if one in found else one for one in log.series],
        findings=(*log.findings, Finding("perplexity_as_loss", "notice", message, file)),
    )


def _logarithm(series: Series) -> Series:
    return replace(series, curve=Curve(series.curve.steps, np.log(series.curve.values)))
