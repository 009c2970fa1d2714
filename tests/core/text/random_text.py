"""Seeded text made of whatever tokenisers disagree about."""

import random

AWKWARD = [
    *"abAB0129..,,--  \n\t\r\0'\"&<>()[]/$%!?:;_`~@\\^",
    *"\x1c\x85\xa0\u2003\u2028\u202f\u200b\u3000\ufeff\ud800\udc00",
    *"éßİΣς\u0301„“…–٣²½€©中文。，あーก\u0e34कि😀\U00020000\u212a",
    *["<skipped>", "&amp;", "&quot;", "&lt;", "&gt;", "&amp;lt;", "-\n", "3.5", "1,000", "2019."],
    *[" the ", " running ", " runs ", " dying ", " internationalisation ", " internationalise "],
]


def awkward_text(rng, most=14):
    return "".join(rng.choices(AWKWARD, k=rng.randint(0, most)))


def awkward_corpus(seed, size=120, most_references=3):
    """Outputs, and for each a varying number of references that partly agree with it."""
    rng = random.Random(seed)
    outputs, references = [], []
    for _ in range(size):
        pieces = [awkward_text(rng, 6) for _ in range(rng.randint(0, 5))]
        texts = [
            "".join(piece if rng.random() < 0.7 else awkward_text(rng, 4) for piece in pieces)
            for _ in range(1 + rng.randint(1, most_references))
        ]
        outputs.append(texts[0])
        references.append(texts[1:])
    return outputs, references


def repetitive_text(rng, words="abc", sentences=4, longest=9):
    lengths = [rng.randint(0, longest) for _ in range(rng.randint(0, sentences))]
    return "\n".join(" ".join(rng.choices(words, k=length)) for length in lengths)


def as_streams(references):
    """One list a reference, as sacreBLEU wants them."""
    most = max(map(len, references))
    return [[row[k] if k < len(row) else None for row in references] for k in range(most)]
