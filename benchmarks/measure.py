"""Timing tools, every run in a fresh process so that every cache is cold."""

import gc
import resource
import sys
import time
from collections.abc import Callable, Sequence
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
class Job:
    """A tool and what builds its input. A tool with nothing to `build` is a command."""

    tool: Tool
    build: Builder | None = None
    scale: int = 1


@dataclass(frozen=True)
class Measurement:
    """`peak_bytes` is above start-up, so it includes the input. For a command it is all of it."""

    scores: list[float]
    seconds: float
    cpu_seconds: float
    peak_bytes: int
    input_bytes: int


def measure(jobs: Sequence[Job], runs: int) -> list[Measurement]:
    """Each job's least time and most memory in `runs` runs, or fewer once it has taken seconds.

    The jobs take turns, since a machine's speed drifts.
    """
    done: list[list[Measurement]] = [[] for _ in jobs]
    for _ in range(runs):
        for job, own in zip(jobs, done, strict=True):
            if sum(run.seconds for run in own) < _ENOUGH_SECONDS:
                with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as process:
                    own.append(process.submit(_run, job).result())
    return [_summary(own) for own in done]


def _summary(runs: Sequence[Measurement]) -> Measurement:
    fastest = min(runs, key=lambda run: run.seconds)
    return replace(fastest, peak_bytes=max(run.peak_bytes for run in runs))


def _run(job: Job) -> Measurement:
    work = job.tool()
    start_up = psutil.Process().memory_info().rss
    inputs = job.build(job.scale) if job.build else ()
    gc.collect()
    start, cpu_start = time.perf_counter(), _cpu_seconds()
    scores = work(*inputs)
    seconds, cpu_seconds = time.perf_counter() - start, _cpu_seconds() - cpu_start
    peak = _peak(resource.RUSAGE_SELF) - start_up if job.build else _peak(resource.RUSAGE_CHILDREN)
    return Measurement(scores, seconds, cpu_seconds, peak, size_of(inputs))


def _cpu_seconds() -> float:
    commands = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + commands.ru_utime + commands.ru_stime


def _peak(who: int) -> int:
    return resource.getrusage(who).ru_maxrss * _PEAK_UNIT
