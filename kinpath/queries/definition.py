"""What a collection is: where its id, title and fields come from, and who may see what."""

import re
from collections.abc import Mapping
from functools import cached_property
from urllib.parse import quote

import polars as pl
import pydantic

from kinpath.queries.declaring import STRICT
from kinpath.queries.pathways.layout import StepLayout
from kinpath.queries.similarity.fields import AnyField
from kinpath.queries.similarity.fields.concepts import ConceptsField
from kinpath.queries.timelines.layout import TIMELINE, EpisodeLayout, slot_field

PLACEHOLDER = re.compile(r"\{([^{}]+)\}")
_WEB_ADDRESS = re.compile(r"https?://", re.IGNORECASE)


class Definition(pydantic.BaseModel):
    """The stored part of a collection's recipe. Columns are named exactly as in the records' cells."""

    model_config = STRICT

    id: str
    title: str | None = None
    image: str | None = None
    link: str | None = None
    description: str = ""
    columns: tuple[str, ...] = ()
    """Every column, in the file's order."""
    fields: dict[str, AnyField] = {}
    public: bool = False
    public_columns: tuple[str, ...] = ()
    hide_when: dict[str, tuple[str, ...]] = {}
    """The public does not see a record that has one of these values in one of these columns."""
    show_when: dict[str, tuple[str, ...]] = {}
    """The public sees only the records that have one of these values in each of these columns."""
    episodes: EpisodeLayout | None = None
    steps: StepLayout | None = None

    @pydantic.model_validator(mode="after")
    def _one_timeline(self) -> Definition:
        if self.episodes and TIMELINE in map(str.lower, self.fields):
            raise ValueError(
                f"A collection with episodes gains the field {TIMELINE!r}. Rename the one that you declared"
            )
        return self

    @pydantic.field_validator("fields")
    @classmethod
    def _named(cls, fields: dict[str, AnyField]) -> dict[str, AnyField]:
        """A field's column, and its scheme, default to its name."""
        named = {}
        for name, field in fields.items():
            scheme = {"scheme": field.scheme or name} if isinstance(field, ConceptsField) else {}
            named[name] = field.model_copy(update={"column": field.column or name, **scheme})
        return named

    @cached_property
    def concept_fields(self) -> dict[str, ConceptsField]:
        return {name: field for name, field in self.fields.items() if isinstance(field, ConceptsField)}

    @cached_property
    def schemes_by_field(self) -> dict[str, str]:
        """The scheme behind each `field` that an edge from a record, an episode or an action may have."""
        slots = self.episodes.schemes if self.episodes else {}
        schemes = {name: field.scheme for name, field in self.concept_fields.items()}
        schemes |= self.steps.schemes_by_field if self.steps else {}
        return schemes | {slot_field(slot): scheme for slot, scheme in slots.items()}

    @cached_property
    def field_columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(column for field in self.fields.values() for column in field.columns))

    @cached_property
    def shown_to_public(self) -> tuple[str, ...]:
        shown = {self.id, self.title, self.image, self.link, *self.field_columns, *self.public_columns}
        return tuple(column for column in self.columns if column in shown)

    def public_rows(self, cells: pl.DataFrame) -> pl.Series:
        """Which rows the public may see, given the columns that the conditions name."""

        def has(column: str, values: tuple[str, ...]) -> pl.Expr:
            text = pl.col(column).fill_null("").str.strip_chars().str.to_lowercase()
            return text.is_in([value.strip().lower() for value in values])

        hidden = (~has(*condition) for condition in self.hide_when.items())
        return cells.select(pl.all_horizontal(*hidden, *(has(*shown) for shown in self.show_when.items()))).to_series()


def address(source: str | None, cells: Mapping[str, str]) -> str | None:
    """A record's image or link, from a column or from a template such as `https://example.org/{id}.jpg`.

    Anything but an http or https address is dropped, since a page would run a `javascript:` one.
    """
    if source is None:
        return None
    if source in cells or not PLACEHOLDER.search(source):
        text = cells.get(source, "").strip()
        text = text[1:].lstrip().split('"')[1] if text.startswith('["') else text  # the first of several
    elif all(column in cells for column in PLACEHOLDER.findall(source)):
        text = PLACEHOLDER.sub(lambda found: quote(cells[found[1]].strip()), source)
    else:
        return None
    return text if _WEB_ADDRESS.match(text) else None
