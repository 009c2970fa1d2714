"""Generate recipe steps from a small grammar: a training text and a held-out one."""

import random
import re
from pathlib import Path

FOLDER = Path(__file__).resolve().parent
GRAMMAR = {
    "step": "ACTION|ACTION and ACTION|ACTION , then ACTION|OPENING , ACTION|ACTION before serving",
    "opening": "meanwhile|next|when the VEGETABLE are STATE|once the LIQUID is hot|if you like"
    "|after TIME|while the DISH is cooking|to finish",
    "action": "CUT the VEGETABLE|add the FOOD|COOK the VEGETABLE until STATE|stir in AMOUNT LIQUID"
    "|COOK for TIME|season with SEASONING and SEASONING|heat the FAT in a SIZE PAN"
    "|pour the LIQUID over the FOOD|CUT the VEGETABLE into SIZE pieces|leave the DISH to REST"
    "|add AMOUNT SEASONING to the DISH|COOK the FOOD in FAT over a HEAT heat"
    "|cover the PAN|serve the DISH with FOOD|mix the FOOD with the FOOD|taste the DISH",
    "food": "VEGETABLE|rice|chicken|fish|lentils|pasta|cheese|bread|eggs|noodles|tofu|lamb|barley"
    "|almonds|prawns|couscous|raisins|walnuts|bacon|dumplings|chestnuts|polenta|capers",
    "vegetable": "onions|potatoes|carrots|tomatoes|mushrooms|peppers|leeks|beans|courgettes|apples"
    "|parsnips|shallots|turnips|aubergines|radishes|pears|artichokes|quinces",
    "seasoning": "salt|pepper|parsley|garlic|thyme|sugar|cumin|ginger|paprika|nutmeg|mint|dill"
    "|saffron|tarragon|sumac|caraway",
    "liquid": "water|stock|milk|wine|cream|lemon juice|vinegar|coconut milk|cider",
    "dish": "soup|sauce|stew|pie|curry|salad|risotto|tart|broth",
    "cut": "chop|slice|peel|wash|dice|grate|halve|trim",
    "cook": "fry|cook|simmer|roast|boil|bake|steam|grill",
    "state": "soft|golden|tender|lightly browned|crisp|cooked through",
    "amount": "a little|some|the rest of the|half the|a spoonful of|plenty of",
    "time": "five minutes|ten minutes|a minute|twenty minutes|half an hour|an hour",
    "fat": "oil|butter|olive oil|ghee",
    "size": "large|small|thin|deep",
    "pan": "pan|pot|dish|frying pan|wok",
    "rest": "cool|rest|thicken|stand overnight",
    "heat": "low|medium|high|gentle",
}


def expanded(symbol: str, chance: random.Random) -> str:
    """One phrase for a symbol. Earlier choices are likelier, as common words are."""
    choices = GRAMMAR[symbol].split("|")
    (phrase,) = chance.choices(choices, [1 / rank for rank in range(1, len(choices) + 1)])
    return re.sub("[A-Z]+", lambda found: expanded(found[0].lower(), chance), phrase)


def main() -> None:
    """Write both files. No step occurs twice."""
    chance = random.Random(0)
    steps = list(dict.fromkeys(expanded("step", chance) for _ in range(800)))
    chance.shuffle(steps)
    for name, lines in (("recipes-training", steps[:400]), ("recipes-held-out", steps[400:520])):
        (FOLDER / f"{name}.txt").write_text("".join(f"{line}\n" for line in lines), "utf-8")


if __name__ == "__main__":
    main()
