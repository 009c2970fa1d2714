"""Named entities: from tags to spans, and from spans to scores and kinds of error."""
