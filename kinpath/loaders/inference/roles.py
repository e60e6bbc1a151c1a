"""Which columns are a record's id, title, image, link and position."""

from collections.abc import Sequence

from kinpath.loaders.inference.columns import FEW_ROWS, Column, fraction
from kinpath.numerals import read_ungrouped

_ID_ENDINGS = "id ids identifier uuid guid key ref reference number no num nr code sku isbn doi urn"
_ID_NAMES = "objectid recordid itemid refno accession inventory identifier uuid"
_MEASURES = "year date time age price cost amount count total score size width height weight length value lat latitude"
_CONTACTS = "email mail phone telephone tel mobile fax password surname forename firstname lastname"
_SECOND_BEST = "original old previous former legacy alternative alt other parent"


def holds_contacts(column: Column) -> bool:
    numbered = column.ends_in("number no") and column.called("phone telephone tel mobile fax contact")
    named = column.ends_in("name") and column.words[-2:-1] in (("first",), ("last",), ("given",))
    return numbered or named or column.ends_in(_CONTACTS) or column.share(r"^\S+@\S+\.\w+$") > 0.5


def names_an_id(column: Column) -> bool:
    run_together = len(column.words) == 1 and column.words[0].endswith("id") and column.share(r"^\S*\d\S*$") > 0.9
    someone = column.words in (("person",), ("student",), ("learner",), ("user",)) and column.share(r"\d") > 0.9
    return someone or column.ends_in(_ID_ENDINGS) or column.called("objectid identifier uuid") or run_together


def id_column(columns: Sequence[Column]) -> Column | None:
    """The likeliest id. One that is plainly meant as the id wins even with a gap or a repeat, which is then refused."""

    def share(column: Column) -> float:
        distinct = column.cells.drop_nulls().n_unique() if column.placeholders else column.distinct
        return distinct / max(len(column.cells), 1)

    unique = [column for column in columns if share(column) == 1 or not len(column.cells)]
    named = [column for column in columns if names_an_id(column) and not column.addresses]
    last_resorts = [it for it in named if it.called(_SECOND_BEST) or holds_contacts(it)]
    named = [it for it in named if it not in last_resorts]
    plain = [it for it in unique if not it.called(_MEASURES) and it.share(r"^-?\d+[.,]\d+$") < 0.5 and it.length < 6]
    ranked = (
        [it for it in named if it.words == ("id",) and share(it) >= 0.5],
        [it for it in named if it in unique and it.called("objectid recordid itemid")],
        [it for it in named if it in unique and it.called(_ID_NAMES)],
        [it for it in named if it in unique],
        [it for it in named if it.called(_ID_NAMES) and share(it) >= 0.95],
        [it for it in plain if it is columns[0]],
        [it for it in last_resorts if it in unique and not holds_contacts(it)],
        [it for it in plain if it.called("file filename path slug person") or it.share(r"^[A-Za-z]+[-_.]?\d\S*$") == 1],
        [it for it in plain if len(it.cells) >= FEW_ROWS and it.share(r"^\d+$") == 1 and _one_width(it)],
    )
    return next((found[0] for found in ranked if found), None)


def _one_width(column: Column) -> bool:
    return column.cells.str.len_chars().n_unique() == 1 and not holds_contacts(column)


def title_column(columns: Sequence[Column]) -> Column | None:
    worded = [it for it in columns if it.share(r"\p{L}") >= 0.5 and not it.addresses and it.variety >= 0.1]
    for words in ("title titel titre", "name label caption heading headline term fullname"):
        if found := [it for it in worded if "".join(it.words) in words.split()]:
            return found[0]
    ranked = (
        [it for it in worded if it.called("title")],
        [it for it in worded if it.ends_in("name label caption") and it.variety >= 0.8],
        [it for it in worded if it.called("description summary text") and it.length <= 25 and it.variety >= 0.8],
        [it for it in worded if it.called("objectname")],
    )
    return next((found[0] for found in ranked if found), None)


def image_and_link(columns: Sequence[Column]) -> tuple[Column | None, Column | None]:
    addresses = [column for column in columns if column.addresses and column.variety >= 0.5]
    images = [
        column
        for column in addresses
        if column.called("image thumbnail thumb photo picture img")
        or column.share(r"(?i)\.(jpe?g|png|gif|webp)\b") > 0.5
    ]
    links = [column for column in addresses if column not in images]
    images.sort(key=lambda column: not column.called("thumbnail thumb"))
    links.sort(key=lambda column: not column.called("url link permalink page"))
    return next(iter(images), None), next(iter(links), None)


def position(columns: Sequence[Column]) -> tuple[Column, Column] | None:
    """The columns of latitude and longitude."""

    def degrees(words: str, most: int) -> Column | None:
        for column in (column for column in columns if column.called(words)):
            numbers = read_ungrouped(column.sample.str.replace(r"\s*[°NSEW].*", "").str.replace("−", "-"))
            if fraction(numbers.abs() <= most) >= 0.7:
                return column
        return None

    latitude, longitude = degrees("lat latitude", 90), degrees("lon lng long longitude", 180)
    return (latitude, longitude) if latitude and longitude and latitude is not longitude else None
