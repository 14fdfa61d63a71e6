"""A clean log, rewritten in sentences by a seeded generator."""

import re
from random import Random

HEX = r"(?:\d{4}|\d\d\.\d\d)"
NAME = r"(?:[a-z]+(?:-[a-z]+)+-\d+|[A-Z\d][\w/]{0,12}(?: [A-Z\d][\w/]{0,2})?)"
MOVES = (
    "The {unit} in {start} drives up to {end} to help out.",
    "Then I move the {unit} at {start} to {end}.",
    "and {name}{start} goes to {end}",
    "{name}{start} trundles on to {path}",
    "My {unit} at {start} heads along the road to {end}, slowly.",
    "OK, {name}{start} slips round to {end} - wish me luck",
    "I'm sending the {unit} from {start} over to {end}.",
    "From {start} the {unit} makes for {end}.",
    "The {unit} on {start} sets off by way of {via} and ends in {end}.",
    "I think I'll put {name}{start} in {end}.",
    "Next the {unit} in hex {start} hurries into hex {end}!",
)
RETREATS = (
    "The {unit} in {start} falls back to {end}.",
    "{name}{start} back to {end}",
    "{name}{start} retreats {path}. No advance yet.",
    "Ouch. {name}{start} runs away to {end}.",
    "I've retreated the {unit} at {start} to {end} for you - shout if that is wrong.",
)
ADVANCES = (
    "I advance the {unit} in {start} into {end}.",
    "The {unit} at {start} follows up into {end}, of course.",
    "{name}{start} gladly occupies {end}.",
)
ATTACKS = (
    "My lads in {attackers} attack {defenders}. Rolled a {roll}{result}",
    "{attackers} hit the defenders in {defenders}, and the die came up {roll}{result}, ugh",
    "Now {attackers} go after {defenders}; I got a {roll}{result}.",
    "I attack {defenders} with the units in {attackers}, rolling a {roll}{result} - nice",
)
HEADINGS = (
    "Ouch. OK, {heading}:",
    "Right, here is my {heading}.",
    "That was fun. On to {heading}:",
    "{heading}",
)
TALK = (
    "I thought about going {start} to {end}.",
    "If I had the points, {start} would go to {end}.",
    "The ground from {start} to {end} looks awful.",
    "Next turn I may try {start} to {end}.",
    "Everyone else stays put.",
    "{start} is a nice spot.",
)


def _move(match, random):
    verb, name, hexes = match["verb"], match["name"] or "", match["path"].split("-")
    start, *rest = hexes
    forms = {None: MOVES, "retreat": RETREATS, "advance": ADVANCES}[verb]
    if len(set(hexes)) < len(hexes):
        return match[0], match[0]
    form = random.choice([each for each in forms if len(rest) > 1 or "{via}" not in each])
    words = {"start": start, "end": rest[-1], "path": ", ".join(rest), "via": ", ".join(rest[:-1])}
    line = form.format(name=name, unit=name.strip() or random.choice(["stack", "lot"]), **words)
    talk = random.choice(TALK).format(**words)
    line = f"{talk} {line[0].upper()}{line[1:]}" if random.random() < 0.15 else line
    by_ends = f"{verb or ''} {name}{start} -> {rest[-1]}"
    return line, match[0] if "{path}" in form or "{via}" in form else by_ends


def _sentence(line, random):
    """The line as a sentence, and as much of it in the notation as the sentence tells."""
    move = rf"(?:(?P<verb>retreat|advance) )?(?P<name>{NAME} )?(?P<path>{HEX}(?:-{HEX})+)"
    if match := re.fullmatch(move, line):
        return _move(match, random)
    hexes = rf"({HEX}(?:, {HEX})*)"
    if match := re.fullmatch(rf"{hexes} vs {hexes}; roll ([\d+]+)(?:; (\w+))?", line):
        return random.choice(ATTACKS).format(
            attackers=" and ".join(match[1].rsplit(", ", 1)),
            defenders=match[2],
            roll=match[3],
            result=f" = {match[4]}" if match[4] else "",
        ), line
    if re.fullmatch(r"Turn \d+ \w+ (Movement|Combat)", line):
        return random.choice(HEADINGS).format(heading=line), line
    return line, line


def in_sentences(log, seed):
    """Each line as a sentence, beside the notation for what that says."""
    random = Random(seed)
    return [_sentence(line, random) for line in log.split("\n")]
