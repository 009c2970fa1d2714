import pytest

from core.findings import InputError
from inputs.formats.format import Content
from inputs.formats.sgml import is_sgml, read_sgml
from tests.inputs.fuzzing import fuzz

SGML = """<refset setid="news" srclang="any" trglang="en">
<DOC sysid="A" docid="rain.1" genre="news">
<p>
<seg id="1">It rains &amp; pours.</seg>
<seg id=2> 3 < 4 </seg>
</p>
</DOC>
<doc sysid='B' docid="rain.1">
<seg id="1"></seg>
</doc>
</refset>"""


def test_each_translator_has_the_text_of_its_segments():
    sets = read_sgml("r.sgm", SGML.split("\n"))
    assert sets["A"].texts == ["It rains &amp; pours.", "3 < 4"]
    assert (sets["A"].ids, sets["A"].lines) == (["rain.1/1", "rain.1/2"], [4, 5])
    assert sets["B"].texts == [""]


def test_outputs_with_tags_in_them_are_not_sgml():
    assert is_sgml(SGML.split("\n"))
    assert not is_sgml(["<doc> is a tag", "<seg id=1>so is this</seg>"])


@pytest.mark.parametrize(
    "line", ["<p><seg id=1>a</seg>", "<seg id=1>a", "<seg id=1>a</seg><seg id=2>b</seg>"]
)
def test_no_segment_is_passed_over(line):
    with pytest.raises(InputError, match=r"r\.sgm, line 2: put each <seg>"):
        read_sgml("r.sgm", ["<refset>", line])


def test_damaged_files_give_a_result_or_our_error():
    assert fuzz(lambda data: read_sgml("r", Content("r", data).lines), SGML.encode(), 500) > 50
