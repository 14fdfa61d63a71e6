"""What a VASSAL piece is called and what it shows, read from its traits and their states."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from hexreplay.importers.vassal.grids import formatted
from hexreplay.importers.vassal.sequences import fields, split


class Layer(NamedTuple):
    image: str
    x: int = 0
    y: int = 0
    angle: float = 0


@dataclass
class Face:
    name: str = ""
    layers: list[Layer] = field(default_factory=list)
    """Bottom first. Each is turned about the piece's centre."""
    labels: list[str] = field(default_factory=list)
    stacks: bool = True
    back: str = ""
    """The picture that an opponent sees while the piece is face down."""


def _whole(text: str, default: int = 0) -> int:
    return int(text) if re.fullmatch(r"-?[0-9]{1,9}", text) else default


def _properties(traits: tuple[str, ...], states: tuple[str, ...]) -> dict[str, str]:
    found: dict[str, str] = {}
    for trait, state in zip(traits, states, strict=True):
        if trait.startswith("mark;"):
            found |= zip(split(trait[5:], ","), split(state, ","), strict=False)
        elif trait.startswith("PROP;"):
            found[fields(trait, ";", 2)[1]] = state
    return found


def _level(trait: str, state: str, properties: dict[str, str]) -> tuple[Layer, str] | None:
    """The picture and name of a layer trait's current level; None while it is switched off."""
    level = _whole(split(state, ";")[0])
    if trait.startswith("emb;"):
        x, y = fields(trait, ";", 9)[7:]
        pairs = [fields(each, ",", 2) for each in split(trait, ";")[9:]]
        images, names = [pair[0] for pair in pairs], [pair[1] for pair in pairs]
    else:
        parts = fields(trait, ";", 25)
        x, y, images, names = parts[14], parts[15], split(parts[16], ","), split(parts[17], ",")
        if parts[22] == "true" and parts[23] in properties:
            followed = _whole(properties[parts[23]]) - _whole(parts[24], 1) + 1
            level = min(max(followed, 1), len(images))
    if not 0 < level <= len(images):
        return None
    return Layer(images[level - 1], _whole(x), _whole(y)), "".join(names[level - 1 : level])


def _renamed(name: str, level_name: str) -> str:
    if level_name.startswith("+"):
        return name + level_name[1:]
    return level_name[:-1] + name if level_name.endswith("+") else level_name or name


def _clockwise(trait: str, state: str) -> float:
    facings = _whole(fields(trait, ";", 2)[1], 1)
    if facings > 1:
        return 360 * _whole(state) / facings
    return -float(state) if re.fullmatch(r"-?[0-9]{1,9}(\.[0-9]+)?", state) else 0


@lru_cache(maxsize=8192)
def face(traits: tuple[str, ...], states: tuple[str, ...]) -> Face:
    _, _, _, image, name = fields(traits[-1], ";", 5)
    shown = Face(name, [Layer(image)])
    properties = _properties(traits, states)
    for trait, state in reversed(list(zip(traits, states, strict=True))):
        match trait.partition(";")[0]:
            case "emb" | "emb2" if level := _level(trait, state, properties):
                shown.layers.append(level[0])
                shown.name = _renamed(shown.name, level[1])
            case "rotate":
                turn = _clockwise(trait, state)
                shown.layers = [
                    each._replace(angle=(each.angle + turn) % 360) for each in shown.layers
                ]
            case "label" if text := re.sub(
                r"<[^<>]*>", "", formatted(state, "", **properties)
            ).strip():
                shown.labels.append(text)
                template = fields(trait, ";", 13)[12] or "$pieceName$ ($label$)"
                shown.name = formatted(template, shown.name, pieceName=shown.name, label=text)
            case "basicName":
                shown.name = fields(trait, ";", 2)[1]
            case "obs":
                shown.back = fields(trait, ";", 3)[2]
            case "immob":
                shown.stacks = False
    shown.layers = [each for each in shown.layers if each.image.strip()]
    fallback = shown.layers[0].image.rsplit(".", 1)[0] if shown.layers else "Unnamed piece"
    shown.name = shown.name.strip() or fallback
    return shown
