"""The edits that the Summaries page offers to try."""

from tasks.shared.text.what_ifs import text_what_ifs

WHAT_IFS = text_what_ifs(
    "Half a summary recovers less of the reference (recall), however right its own words are "
    "(precision), and F1 needs both."
)
