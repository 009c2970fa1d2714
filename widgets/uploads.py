"""An upload box that hands its files over and is empty again."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from core.findings import InputError
from engine.folders import dropped_files
from inputs.source import Source
from widgets.escape import escape_markdown

_KEEP_PATHS = Path(__file__).with_name("folders.js").read_text("utf-8")


def upload_box(
    label: str, key: str, take: Callable[[list[Source]], None], tip: str = "", folder: bool = False
) -> None:
    """Files, folders and ZIPs dropped here reach `take` as files, without a role.

    With `folder`, its button chooses a folder. Streamlit's own copies are let go.
    """
    counter, refusal = f"{key}.uploads", f"{key}.refusal"
    widget = f"{key}.{st.session_state.setdefault(counter, 0)}"

    def receive() -> None:
        files = st.session_state[widget] or []
        sources = [Source("", file.name, file.getvalue()) for file in files]
        if context := get_script_run_ctx():
            for file in files:
                context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
        st.session_state[counter] += 1
        try:
            take(dropped_files(sources))
        except InputError as error:
            st.session_state[refusal] = str(error)

    with st.container(key=f"upload-{key.rpartition('.')[2]}", gap="xsmall"):
        st.file_uploader(
            label,
            accept_multiple_files="directory" if folder else True,
            key=widget,
            on_change=receive,
            help=tip or None,
        )
        st.html(f"<script>{_KEEP_PATHS}</script>", unsafe_allow_javascript=True)
        if message := st.session_state.pop(refusal, ""):
            st.error(escape_markdown(message), icon=":material/error:")


def joined(loaded: Sequence[Source], new: Sequence[Source]) -> tuple[Source, ...]:
    """Both lots of files. A file given twice stays once; another of the same name is numbered."""
    sources = list(loaded)
    for source in new:
        if source in sources:
            continue
        path, count = PurePosixPath(source.name), 1
        while any(other.name == source.name and other.data != source.data for other in sources):
            count += 1
            source = replace(
                source, name=str(path.with_name(f"{path.stem} ({count}){path.suffix}"))
            )
        sources.append(source)
    return tuple(sources)
