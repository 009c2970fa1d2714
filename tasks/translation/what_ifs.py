"""The edits that the Translation page offers to try."""

from tasks.shared.text.what_ifs import text_what_ifs

WHAT_IFS = text_what_ifs(
    "The half that is left matches about as well as before, so BLEU has a brevity penalty to "
    "punish what is missing."
)
