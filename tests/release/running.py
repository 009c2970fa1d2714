"""Running recorded command lines, in a folder that holds their inputs."""

import csv
import json
from pathlib import Path

from tests.commands import scoreglass
from tests.release.holding import with_warnings
from tests.support import shared


def result(line):
    """The JSON of a command that must succeed. `data/` stands for the public data."""
    public = f"{shared('')}/" if " data/" in line else ""
    words = [word.replace("data/", public) if public else word for word in line.split()]
    done = scoreglass(*words, "--json")
    assert done.status == 0, done.err
    printed = done.out.replace(json.dumps(public)[1:-1], "data/") if public else done.out
    return with_warnings(json.loads(printed))


def exported_rows(line, flag):
    """The rows of a command's CSV export, with numbers read as numbers."""
    done = scoreglass(*line.split(), flag, "exported.csv")
    assert done.status == 0, done.err
    path = Path("exported.csv")
    rows = list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))
    path.unlink()
    return [{column: parse_cell(cell) for column, cell in row.items()} for row in rows]


def parse_cell(cell):
    try:
        return float(cell)
    except ValueError:
        return cell
