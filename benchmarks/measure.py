"""Timing one tool on one input, every run in a fresh process so that every cache is cold."""

import gc
import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from multiprocessing import get_context
from typing import Any, TypeAlias

import psutil

from .data import size_of
from .tools import Tool

Builder: TypeAlias = Callable[[int], tuple[Any, ...]]

_ENOUGH_SECONDS = 6
_PEAK_UNIT = 1 if sys.platform == "darwin" else 1024


@dataclass(frozen=True)
class Measurement:
    """`peak_bytes` is above start-up, so it includes the input. For a command it is all of it."""

    scores: list[float]
    seconds: float
    cpu_seconds: float
    peak_bytes: int
    input_bytes: int


def measure(tool: Tool, build: Builder | None, scale: int, runs: int) -> Measurement:
    """The least time and most memory of `runs` runs, or of fewer once several seconds are spent."""
    done: list[Measurement] = []
    while len(done) < runs and sum(run.seconds for run in done) < _ENOUGH_SECONDS:
        with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as process:
            done.append(process.submit(_run, tool, build, scale).result())
    fastest = min(done, key=lambda run: run.seconds)
    return replace(fastest, peak_bytes=max(run.peak_bytes for run in done))


def _run(tool: Tool, build: Builder | None, scale: int) -> Measurement:
    """A tool with nothing to `build` is a command."""
    work = tool()
    start_up = psutil.Process().memory_info().rss
    inputs = build(scale) if build else ()
    gc.collect()
    start, cpu_start = time.perf_counter(), _cpu_seconds()
    scores = work(*inputs)
    seconds, cpu_seconds = time.perf_counter() - start, _cpu_seconds() - cpu_start
    peak = _peak(resource.RUSAGE_SELF) - start_up if build else _peak(resource.RUSAGE_CHILDREN)
    return Measurement(scores, seconds, cpu_seconds, peak, size_of(inputs))


def _cpu_seconds() -> float:
    commands = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + commands.ru_utime + commands.ru_stime


def _peak(who: int) -> int:
    return resource.getrusage(who).ru_maxrss * _PEAK_UNIT
