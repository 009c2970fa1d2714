"""A title, a note and the systems' names and order reach every export, and change no number."""

import csv
import shlex
from pathlib import Path

import pytest

from tasks.registry import PAGES
from tests.commands import scoreglass, scoreglass_json

EXAMPLES = [(name, example.key) for name, page in PAGES.items() for example in page.task.examples]
WORDS = ["--title", "May <run> & co", "--note", "=Checked twice.\nBy hand."]


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("p.csv").write_text("true,pred_good,pred_poor\n" + "a,a,a\nb,b,a\n" * 10)
    return ["classify", "p.csv"]


def scores(result):
    return {system["name"]: system["scores"] for system in result["systems"]}


@pytest.mark.parametrize(("task", "example"), EXAMPLES)
def test_renaming_and_reordering_change_no_score(task, example):
    before = scores(scoreglass_json(task, "--example", example))
    names = {old: f"new {place}" for place, old in enumerate(reversed(before))}
    flags = [
        f
        for old, new in names.items()
        for f in (f"--rename-system={old}={new}", f"--system-order={new}")
    ]
    after = scores(scoreglass_json(task, "--example", example, *flags))
    assert list(after.items()) == [(new, before[old]) for old, new in names.items()]


@pytest.mark.parametrize(
    ("flag", "title"),
    [
        ("--report", "<h1>May &lt;run&gt; &amp; co</h1>"),
        ("--latex", r"May \textless{}run\textgreater{} \& co"),
        ("--markdown", r"# May \<run\> \& co"),
        ("--csv", "May <run> & co"),
        ("--items", "May <run> & co"),
    ],
)
def test_every_export_has_the_title_the_note_the_names_and_the_order(command, flag, title):
    flags = [
        "--rename-system",
        "poor=Zebra",
        "--rename-system",
        "good=Yak",
        "--system-order",
        "Zebra",
    ]
    scoreglass_json(*command, *WORDS, *flags, flag, "out")
    text = Path("out").read_text("utf-8")
    table = text[text.index("<tbody>") :] if flag == "--report" else text.rpartition("System")[2]
    assert (title in text, "Checked twice." in text) == (True, True)
    assert table.index("Zebra") < table.index("Yak")
    scoreglass_json(*command, flag, "out")  # It is still known for ours.


def test_a_note_stays_text_in_a_spreadsheet(command):
    scoreglass_json(*command, *WORDS, "--csv", "out.csv")
    with Path("out.csv").open(encoding="utf-8-sig", newline="") as table:
        assert next(csv.DictReader(table))["note"] == "'=Checked twice.\nBy hand."


def test_json_the_terminal_saved_work_and_the_command_have_them(command):
    flags = [*WORDS, "--rename-system", "poor=lr=0.1", "--system-order", "lr=0.1"]
    result = scoreglass_json(*command, *flags, "--save", "w.scoreglass")
    assert (result["title"], list(scores(result))) == (WORDS[1], ["lr=0.1", "good"])
    assert scoreglass_json("run", "w.scoreglass") == result
    assert scoreglass_json(*shlex.split(result["command"])[1:]) == result
    assert WORDS[1] in scoreglass(*command, *flags).out


@pytest.mark.parametrize(
    "flag", ["--rename-system=nobody=x", "--system-order=nobody", "--rename-system=good=poor"]
)
def test_a_name_that_fits_no_system_or_two_is_refused(command, flag):
    done = scoreglass(*command, flag)
    assert (done.status, flag.partition("=")[0] in done.err) == (2, True)


def test_test_sets_and_seeds_take_the_names(command):
    heading = "test_set,true,pred_a-seed1,pred_a-seed2,pred_b-seed1,pred_b-seed2\n"
    Path("p.csv").write_text(heading + "x,a,a,a,a,b\nx,b,b,a,a,a\ny,a,a,a,b,b\ny,b,b,b,b,a\n" * 5)
    result = scoreglass_json(
        *command, "--seeds", "--rename-system", "b=Ours", "--system-order", "Ours"
    )
    assert [list(scores(own)) for own in (result, *result["test_sets"])] == [["Ours", "a"]] * 3
