"""Small schemes that come with Kinpath: the top levels of five standards, and the categories of episodes."""

import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from kinpath.errors import NotFound, unknown
from kinpath.taxonomies.model import Concept, Costs, Label, Link, SchemeContent, SchemeDefinition

EPISODE_CATEGORIES = "episode-category"
STARTERS = ("shic", "subject", "sector", "occupation", "qualification", EPISODE_CATEGORIES)


@dataclass(frozen=True)
class Starter:
    id: str
    title: str
    description: str
    credit: str
    concept_count: int


def starters() -> tuple[Starter, ...]:
    return tuple(
        Starter(it.id, it.title, it.definition.description, it.definition.credit, len(it.concepts))
        for it in map(starter, STARTERS)
    )


@cache
def starter(name: str) -> SchemeContent:
    """The starter scheme called `name`, which is also its id. A concept's id is its code."""
    if name not in STARTERS:
        raise NotFound(unknown("starter scheme", name, STARTERS))
    data = tomllib.loads(files(__name__).joinpath(f"{name}.toml").read_text())
    definition = SchemeDefinition(
        costs=Costs(**data.get("costs", {})),
        order=data["order"],
        description=data["description"],
        credit=data["credit"],
    )
    concepts = tuple(Concept(code, (Label(label),), notation=code) for code, label in data["concepts"].items())
    broader = tuple(Link(child, parent) for parent, children in data.get("narrower", {}).items() for child in children)
    related = tuple(Link(*link) for link in data.get("related", ()))
    return SchemeContent(name, data["title"], definition, concepts, broader, related)
