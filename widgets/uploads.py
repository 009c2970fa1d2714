"""An upload box that hands its files over and is empty again."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from inputs.source import Source


def upload_box(label: str, key: str, take: Callable[[list[Source]], None], tip: str = "") -> None:
    """Files dropped here reach `take`, without a role. Streamlit's own copies are let go."""
    counter = f"{key}.uploads"
    widget = f"{key}.{st.session_state.setdefault(counter, 0)}"

    def receive() -> None:
        files = st.session_state[widget] or []
        sources = [Source("", file.name, file.getvalue()) for file in files]
        if context := get_script_run_ctx():
            for file in files:
                context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
        st.session_state[counter] += 1
        take(sources)

    with st.container(key=f"upload-{key.rpartition('.')[2]}"):
        st.file_uploader(
            label, accept_multiple_files=True, key=widget, on_change=receive, help=tip or None
        )


def joined(loaded: Sequence[Source], new: Sequence[Source]) -> tuple[Source, ...]:
    """Both lots of files. A file given twice stays once; another of the same name is numbered."""
    sources = list(loaded)
    for source in new:
        if source in sources:
            continue
        path, count = PurePosixPath(source.name), 1
        while any(other.name == source.name and other.data != source.data for other in sources):
            count += 1
            source = replace(source, name=f"{path.stem} ({count}){path.suffix}")
        sources.append(source)
    return tuple(sources)
