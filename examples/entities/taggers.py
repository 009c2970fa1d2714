"""Write news.conll: the tags of sentences.txt, and those of two small rule-based taggers."""

import re
from pathlib import Path

HERE = Path(__file__).parent
KNOWN = {
    "LOC": "Paris Lisbon Dover Calais Liverpool Porto Leeds Wales Jordan Oslo Berlin Kenya Madrid "
    "Sofia York Bergen Norway Nairobi",
    "PER": "Marta Anna Grace Omar Lena Tomas",
}
TITLES = {"Dr", "Mr", "Mrs", "Professor", "Coach"}
COMPANY_WORDS = {"Bank", "Steel", "Trust", "Airlines", "University", "Ministry", "Council", "Foods"}
PLACE_CUES = {"in", "from", "to", "near"}
DATES = {"Monday", "Friday", "Sunday", "March", "June"}
_TOKEN = re.compile(r"\[(.+?)\]\((\w+)\)|(\S+)")


def tag_span(size: int, name: str) -> list[str]:
    return [f"{'I' if at else 'B'}-{name}" if name else "O" for at in range(size)]


def word_list(tokens: list[str]) -> list[str]:
    """Looks each word up alone."""
    types = {word: name for name, words in KNOWN.items() for word in words.split()}
    return [f"B-{types[token]}" if token in types else "O" for token in tokens]


def context(tokens: list[str]) -> list[str]:
    """Takes runs of capitalised words, and guesses their type from the words around them."""
    names = [token[0].isupper() and token not in {*TITLES, *DATES, "The", "A"} for token in tokens]
    tags = ["O"] * len(tokens)
    for run in re.finditer("1+", "".join(str(int(name)) for name in names)):
        start, end = run.span()
        words, before = tokens[start:end], tokens[start - 1] if start else ""
        if COMPANY_WORDS.intersection(words):
            name = "ORG"
        elif before in PLACE_CUES or word_list(words) == ["B-LOC"]:
            name = "LOC"
        else:
            name = "PER" if before in TITLES or len(words) == 2 else ""
        tags[start:end] = tag_span(len(words), name)
    return tags


def main() -> None:
    blocks = ["token\tgold\tLookup\tContext"]
    for line in (HERE / "sentences.txt").read_text("utf-8").splitlines():
        parts = [((entity or word).split(), name) for entity, name, word in _TOKEN.findall(line)]
        tokens = [token for words, _ in parts for token in words]
        gold = [tag for words, name in parts for tag in tag_span(len(words), name)]
        rows = zip(tokens, gold, word_list(tokens), context(tokens), strict=True)
        blocks.append("\n".join(map("\t".join, rows)) + "\n")
    (HERE / "news.conll").write_text("\n".join(blocks), "utf-8")


if __name__ == "__main__":
    main()
