import json
import shlex
import subprocess
import sys

import pytest

from tasks.registry import PAGES
from tests.commands import scoreglass, scoreglass_json
from tests.support import ROOT

PRESETS = [(name, example.key) for name, page in PAGES.items() for example in page.task.examples]


@pytest.fixture
def labels(tmp_path, monkeypatch):
    """Gold labels, a model with accuracy 0.9 and one with 0.6."""
    monkeypatch.chdir(tmp_path)
    true = ["cat", "dog", "eel", "cat", "dog"] * 40
    (tmp_path / "gold.txt").write_text("\n".join(true))
    wrong = {"cat": "dog", "dog": "eel", "eel": "cat"}
    for name, errors in (("good one", 20), ("poor", 80)):
        answers = [wrong[label] for label in true[:errors]] + true[errors:]
        (tmp_path / f"{name}.txt").write_text("\n".join(answers))
    return ["classify", "good one.txt", "poor.txt", "--gold", "gold.txt"]


@pytest.mark.parametrize(("job", "example"), PRESETS)
def test_every_example_gives_every_output_and_its_command_repeats_it(job, example, tmp_path):
    flags = ("--report", "--latex", "--markdown", "--csv")
    files = [word for flag in flags for word in (flag, tmp_path / flag[2:])]
    result = scoreglass_json(job, "--example", example, *files)
    table = scoreglass(job, "--example", example)
    assert (table.status, result["verdict"] in table.out) == (0, True)
    assert all((tmp_path / flag[2:]).stat().st_size for flag in flags)
    assert scoreglass_json(*shlex.split(result["command"])[1:]) == result


@pytest.mark.parametrize("job", [*PAGES, "run"])
def test_every_command_has_help(job):
    done = scoreglass(job, "--help")
    assert (done.status, "--report" in done.out) == (0, True)


def test_the_json_has_the_promised_keys_and_the_first_system_is_the_baseline(labels):
    result = scoreglass_json(*labels)
    assert [(s["name"], s["scores"]["accuracy"]) for s in result["systems"]] == [
        ("good one", 0.9),
        ("poor", 0.6),
    ]
    (row,) = [row for row in result["comparisons"] if row["metric"] == "accuracy"]
    assert (row["baseline"], row["system"], row["test"]) == ("good one", "poor", "mcnemar")
    assert row["difference"] == pytest.approx(-0.3)
    assert row["p_value"] == row["p_adjusted"] == pytest.approx(2 * 0.5**60)


def test_the_command_for_files_repeats_their_settings(labels):
    result = scoreglass_json(*labels, "--baseline", "poor", "--test", "bootstrap")
    assert scoreglass_json(*shlex.split(result["command"])[1:]) == result


@pytest.mark.parametrize(
    ("gate", "status", "said"),
    [
        (["--fail-under", "accuracy=0.6"], 0, ""),
        (["--fail-under", "accuracy=0.61"], 1, "poor has accuracy 0.6, under the floor of 0.61"),
        (["--fail-under", "accuracy=61%"], 1, "poor has accuracy 0.6"),
        (["--fail-over", "accuracy=0.8"], 1, "good one has accuracy 0.9, over the ceiling"),
        (["--fail-if-worse"], 1, "poor is worse than the baseline, good one"),
        (["--fail-if-worse", "--baseline", "poor"], 0, ""),
        (["--fail-under", "accuracy=61"], 2, "runs from 0 to 1"),
        (["--fail-under", "bleu=1"], 2, "no score 'bleu'"),
        (["--fail-under", "accuracy=high"], 2, "not a number"),
    ],
)
def test_the_gate(labels, gate, status, said):
    done = scoreglass(*labels, *gate)
    assert (done.status, said in done.err) == (status, True), done.err


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["absent.txt"], "absent.txt cannot be read"),
        (["--baseline", "nobody"], "Use good one or poor"),
        (["--metric", "bleu"], "--metric cannot be 'bleu'"),
        (["--test", "t"], "auto, randomisation or bootstrap"),
        (["--report", "no/such/folder.html"], "cannot be written"),
        (["--match", "many"], "not a number"),
    ],
)
def test_bad_input_exits_with_2_and_a_message(labels, words, said):
    done = scoreglass("classify", *labels[1:3], *words, *labels[3:])
    assert (done.status, done.out, said in done.err) == (2, "", True), done.err


def test_a_scoring_command_imports_neither_streamlit_nor_plotly(labels):
    command = [sys.executable, "-X", "importtime", str(ROOT), *labels, "--json"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert json.loads(done.stdout)["systems"]
    assert "streamlit" not in done.stderr
    assert "plotly" not in done.stderr
