"""Running the text jobs on files given as (slot, name, text)."""

from engine.request import Request
from engine.runner import evaluate
from inputs.source import Source
from tasks.registry import find_task
from tests.support import shared


def scored(job, *files, **settings):
    return evaluate(request(job, *files, **settings))


def request(job, *files, **settings):
    sources = tuple(
        Source(role, name, data.encode() if isinstance(data, str) else data)
        for role, name, data in files
    )
    return Request(find_task(job), sources, settings)


def public(role, path):
    return role, path.rpartition("/")[2], shared(path).read_bytes()


def lines(texts):
    return "".join(f"{text}\n" for text in texts)


def pair(job, outputs, references, **settings):
    """One system against one reference file."""
    files = ("output", "sys.txt", lines(outputs)), ("reference", "ref.txt", lines(references))
    return scored(job, *files, **settings)


def finding(evaluation, kind):
    [found] = [found for found in evaluation.outcome.findings if found.kind == kind]
    return found


def warnings(evaluation):
    return [found.kind for found in evaluation.outcome.findings if found.severity == "warning"]


def fixed(evaluation, kind, fix=0):
    """The evaluation after a click on one of a finding's fixes."""
    return evaluate(evaluation.request.with_fix(finding(evaluation, kind).fixes[fix]))


def scores(evaluation, system=0):
    return evaluation.outcome.systems[system].scores
