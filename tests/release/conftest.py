import pytest

from tests.release.inputs import write_inputs


@pytest.fixture(scope="session")
def inputs_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    write_inputs(folder)
    return folder


@pytest.fixture(autouse=True)
def among_the_inputs(inputs_folder, monkeypatch):
    monkeypatch.chdir(inputs_folder)
