"""What the tests share: the edge cases, and the public data where it is at hand."""

import json
import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
FIXTURES = ROOT / "tests" / "fixtures"
DATA = ROOT.parent / "shared" / "data"
CASES = {case["id"]: case for case in json.loads((FIXTURES / "cases.json").read_text("utf-8"))}


def shared(relative):
    """A path under the public data. Skips the test where the data is absent."""
    if not DATA.is_dir():
        pytest.skip("needs the public data in ../shared/data")
    return DATA / relative


def needs(extra):
    """Skips the test without an optional install. With CI set, the test goes on to fail."""
    if not extra.installed and not os.environ.get("CI"):
        pytest.skip(f"needs `make {extra.name}`")


def shared_lines(relative):
    text = shared(relative).read_bytes().decode("utf-8").replace("\r\n", "\n")
    return text.removesuffix("\n").split("\n")


def expected(dataset):
    """What the peer libraries give on a public data set."""
    return json.loads(shared("expected.json").read_text("utf-8"))[dataset]


def case_variants(metric):
    """One pytest parameter (input, settings, expected) for each variant of a metric's cases."""
    variants = []
    for name, case in CASES.items():
        if case["metric"] != metric or "expected" not in case:
            continue
        settings = {key: value for key, value in case["settings"].items() if key != "variants"}
        for variant, overrides in case["settings"].get("variants", {"": {}}).items():
            wanted = case["expected"][variant] if variant else case["expected"]
            values = case["input"], settings | overrides, wanted
            variants.append(pytest.param(*values, id=f"{name} {variant}"))
    return variants


def close(value):
    """Equal to 1e-9, relative or absolute. The string "inf" stands for infinity."""
    plain = float(value) if isinstance(value, str) else value
    if isinstance(value, list):
        plain = [float(entry) for entry in value]
    return pytest.approx(plain, rel=1e-9, abs=1e-9)
