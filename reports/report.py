"""The report: one HTML file that needs no network, for a reader who is new to the metric."""

from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any

import plotly.io
import plotly.offline

from charts.picture import Picture
from charts.theme import CONFIG
from core.version import VERSION
from core.wording import counted
from engine import item_list
from engine.command import command
from engine.evaluation import Evaluation
from reports import markup
from reports.pictures import comparison_pictures
from reports.scoreboard import signatures
from reports.tables import gap_rows
from tasks.registry import page_of

_STYLE = markup.STYLE + Path(__file__).with_name("report.css").read_text(encoding="utf-8")
_POLICY = (
    "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; style-src 'unsafe-inline'; "
    "img-src data: blob:"
)
_LOOK = {
    "font": {"family": "system-ui, sans-serif", "size": 13, "color": "#24292f"},
    "paper_bgcolor": "white",
    "plot_bgcolor": "white",
}
_EXAMPLES_A_SIDE = 2
_TERMS = {
    "95% interval": "The range in which a score would probably lie on other data of the same kind. "
    "More data makes it narrower.",
    "Baseline": "The system that the others are measured from.",
    "p": "How often luck alone would give a gap this large between two equally good systems. "
    "Under 0.05, the gap is called real, or significant.",
    "p (Holm)": "The same, raised to allow for testing many pairs. It decides the verdict.",
    "Too close to call": "The data cannot tell the systems apart. That does not make them equal.",
}


def report(evaluation: Evaluation[Any]) -> str:
    """The whole document."""
    page = page_of(evaluation.task)
    title = escape(f"{page.title} ({page.metrics})")
    sections = {
        "Leaderboard": _leaderboard(evaluation),
        "What the data check found": _findings(evaluation),
        "A closer look": map(_figure, page.pictures(evaluation)),
        "Telling examples": _examples(evaluation),
        "Glossary": _glossary(evaluation),
        "How to repeat this": _provenance(evaluation),
    }
    bodies = {heading: "\n".join(parts) for heading, parts in sections.items()}
    body = "\n".join(f"<h2>{heading}</h2>\n{part}" for heading, part in bodies.items() if part)
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<title>{title} · Scoreglass report</title>
<style>{_STYLE}</style>
<script>{plotly.offline.get_plotlyjs()}</script>
</head>
<body>
<main>
<h1>{title}</h1>
<p>{escape(evaluation.task.about)}</p>
{markup.verdict(evaluation)}
{_alert(evaluation)}
{markup.score_table(evaluation)}
{body}
</main>
</body>
</html>
"""


def _alert(evaluation: Evaluation[Any]) -> str:
    """A reader who stops at the verdict must still learn that the data is in doubt."""
    warnings = sum(finding.severity == "warning" for finding in evaluation.outcome.findings)
    words = f"Before you rely on this, read the data check's {counted(warnings, 'warning')} below."
    return f'<p class="warning">{words}</p>' if warnings else ""


def _figure(picture: Picture) -> str:
    figure = picture.figure.update_layout(_LOOK)
    height = f"{figure.layout.height}px"
    chart = plotly.io.to_html(
        figure, CONFIG, include_plotlyjs=False, full_html=False, default_height=height
    )
    caption = f"<figcaption>{escape(picture.note)}</figcaption>"
    return f"<figure><h3>{escape(picture.title)}</h3>{chart}{caption}</figure>"


def _note(words: str) -> str:
    return f'<p class="note">{escape(words)}</p>'


def _leaderboard(evaluation: Evaluation[Any]) -> Iterator[str]:
    comparison = evaluation.comparison()
    if comparison is None or not any(standing.interval for standing in comparison.standings):
        return
    yield from map(_figure, comparison_pictures(evaluation, comparison))
    if comparison.pairs:
        yield markup.table(*gap_rows(comparison, evaluation.baseline))
    yield from map(_note, (*comparison.cautions, comparison.method))


def _findings(evaluation: Evaluation[Any]) -> Iterator[str]:
    findings = sorted(evaluation.outcome.findings, key=lambda f: f.severity != "warning")
    if not findings:
        yield "<p>Nothing in the data looked wrong.</p>"
    for finding in findings:
        label = f"<strong>{finding.severity.capitalize()}.</strong>"
        yield f'<p class="{finding.severity}">{label} {escape(finding.message)}</p>'


def _examples(evaluation: Evaluation[Any]) -> Iterator[str]:
    """The items that the two leading systems differ on most, or one system's best and worst."""
    items = evaluation.outcome.items
    names = [s.name for s in evaluation.ranked if evaluation.metric.name in s.statistics][:2]
    if items is None or not names:
        return
    leads, paired = item_list.leads(evaluation, names), len(names) > 1
    titles = (
        [f"{name} does better" for name in names]
        if paired
        else ["Among the best", "Among the worst"]
    )
    seen = set()
    for title, direction in zip(titles, (1, -1), strict=True):
        for item in item_list.ordered(evaluation, names, direction)[:_EXAMPLES_A_SIDE, None]:
            if item[0] in seen or (paired and direction * leads[item[0]] <= 0):
                continue
            seen.add(item[0])
            rows = {
                h: item_list.cells(c, item, 600)[0]
                for h, c in item_list.texts(items, names).items()
            }
            scores = (
                f"{name}: {item_list.item_score(evaluation, name, item[0])}" for name in names
            )
            heading = (
                f"{title}: line {item_list.line_numbers(items, item)[0]:,}"
                if items.count > 1
                else "The one item"
            )
            entries = _definitions(rows | {"Score": "; ".join(scores)})
            yield f"<figure><h3>{escape(heading)}</h3>{entries}</figure>"


def _glossary(evaluation: Evaluation[Any]) -> Iterator[str]:
    comparison = evaluation.comparison()
    terms = list(_TERMS.items())[: 0 if comparison is None else None if comparison.pairs else 1]
    yield _definitions({m.label: m.meaning for m in evaluation.shown if m.meaning} | dict(terms))


def _provenance(evaluation: Evaluation[Any]) -> Iterator[str]:
    request, task = evaluation.request, evaluation.task
    settings = {
        setting.label: _written(setting.choices, evaluation.settings_by_key[key])
        for key, setting in task.settings.items()
        if setting.place == "settings" or key in request.settings
    }
    for source in request.sources:
        for key, value in source.settings.items():
            setting = task.settings[key]
            settings[f"{setting.label}, for {source.name}"] = _written(setting.choices, value)
    yield "<h3>Settings</h3>" + _definitions(settings)
    yield "<h3>Signatures</h3>" + _definitions(signatures(evaluation), "code")
    inputs = [(s.name, task.slot(s.role).label, s.checksum) for s in request.sources]
    yield (
        '<h3>Inputs</h3><div class="inputs">'
        + markup.table(["Name", "Role", "SHA-256"], inputs)
        + "</div>"
    )
    examples = {example.key: example.note for example in task.examples}
    if request.origin == "example" and request.preset in examples:
        yield _note(examples[request.preset])
    yield f'<h3>Command</h3><pre id="command">{escape(command(request))}</pre>'
    where = (
        "Run it in the folder that holds the files."
        if request.origin == "files"
        else "It carries its inputs."
    )
    yield _note(f"{where} Made with Scoreglass {VERSION}.")


def _written(labels: Any, value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, dict):
        return ", ".join(f"{key} = {entry}" for key, entry in value.items())
    if isinstance(value, list):
        return ", ".join(_written(labels, entry) for entry in value) or "not set"
    return "automatic" if value is None else str(labels.get(value, value))


def _definitions(entries: dict[str, str], kind: str = "") -> str:
    rows = "".join(
        f'<dt>{escape(term)}</dt><dd dir="auto">{escape(text)}</dd>'
        for term, text in entries.items()
    )
    return f'<dl class="{kind}">{rows}</dl>'
