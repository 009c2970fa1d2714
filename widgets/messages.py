"""Errors and findings, each with its fixes as buttons."""

from collections.abc import Sequence

import streamlit as st

from core.findings import Finding, Fix, InputError
from core.wording import counted
from widgets.escape import literal
from widgets.work import change_settings

_MOST_IN_VIEW = 3


def show_error(job: str, error: InputError) -> None:
    """Why there is no score."""
    st.error(literal(str(error)), icon=":material/error:")
    fix_buttons(job, error.fixes, "error")


def show_findings(job: str, findings: Sequence[Finding]) -> None:
    """The first warning of each kind in full view. The rest, and notices, are one click away."""
    warnings = [finding for finding in findings if finding.severity == "warning"]
    notices = [finding for finding in findings if finding.severity == "notice"]
    firsts: dict[str, Finding] = {}
    for warning in warnings:
        firsts.setdefault(warning.kind, warning)
    in_view = warnings if len(warnings) <= _MOST_IN_VIEW else [*firsts.values()][:_MOST_IN_VIEW]
    _warnings(job, in_view, "warning")
    if rest := [warning for warning in warnings if warning not in in_view]:
        with st.expander(counted(len(rest), "more warning"), icon=":material/warning:"):
            _warnings(job, rest, "more")
    if len(notices) == 1:
        _notice(job, notices[0], 0)
    elif notices:
        label = f"{len(notices)} notes on how the data was read"
        with st.expander(label, icon=":material/info:", type="compact"):
            for number, notice in enumerate(notices):
                _notice(job, notice, number)


def fix_buttons(job: str, fixes: Sequence[Fix], key: str) -> None:
    """A button for each fix."""
    if not fixes:
        return
    with st.container(horizontal=True, gap="xsmall"):
        for number, fix in enumerate(fixes):
            st.button(
                literal(fix.label),
                key=f"{job}.fix.{key}.{number}",
                size="small",
                wrap=True,
                on_click=change_settings,
                args=(job, fix.settings),
            )


def _warnings(job: str, warnings: Sequence[Finding], key: str) -> None:
    for number, warning in enumerate(warnings):
        with st.container(gap="xsmall"):
            st.warning(literal(warning.message), icon=":material/warning:")
            fix_buttons(job, warning.fixes, f"{key}.{number}")


def _notice(job: str, notice: Finding, number: int) -> None:
    with st.container(gap="xsmall"):
        st.caption(f":material/info: {literal(notice.message)}")
        fix_buttons(job, notice.fixes, f"notice.{number}")
