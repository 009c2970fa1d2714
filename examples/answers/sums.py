"""Write sums.csv: word problems, and the replies of two simulated models."""

import csv
import random
from pathlib import Path

THINGS = ["stamps", "bolts", "candles", "tiles", "pencils", "seeds"]


def main() -> None:
    rng = random.Random(0)
    rows = [["question", "answer", "Terse", "Step-by-step"]]
    for _ in range(80):
        boxes, each, thing = rng.randint(12, 48), rng.randint(12, 60), rng.choice(THINGS)
        total = boxes * each
        slip = total + rng.choice([-each, each, -10, 10])
        terse = total if rng.random() < 0.6 else slip
        worked = total if rng.random() < 0.9 else slip
        ending = rng.choice([f"The answer is {worked:,}.", f"That makes {worked:,} {thing}."])
        reply = f"There are {boxes} boxes of {each}, so I multiply {boxes} by {each}. {ending}"
        question = f"A box holds {each} {thing}. How many are in {boxes} boxes?"
        rows.append([question, str(total), str(terse), reply])
    with Path(__file__).with_suffix(".csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, lineterminator="\n").writerows(rows)


if __name__ == "__main__":
    main()
