"""`kinpath edit`, for the everyday edits to a scheme, and `kinpath terms`."""

from dataclasses import replace
from typing import Annotated, Any, cast

import typer

from kinpath.cli.app import AsJson, First, app, opened
from kinpath.cli.changes import Comment, Preview, show_change
from kinpath.cli.terminal import note, say, show_json, show_table
from kinpath.errors import BadInput, NotFound
lazy from kinpath.curation import edits
lazy from kinpath.taxonomies import starters
lazy from kinpath.taxonomies.model import LabelKind
lazy from kinpath.workspace import Workspace

edit = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Edit a scheme. Add --preview to see the effect.")
app.add_typer(edit, name="edit")

Scheme = Annotated[str, typer.Argument(metavar="SCHEME", help="The scheme's name.")]
Concept = Annotated[str, typer.Argument(metavar="CONCEPT", help="The concept's id or preferred label.")]
Other = Annotated[str, typer.Argument(metavar="OTHER", help="The other concept's id or preferred label.")]
Text = Annotated[str, typer.Argument(metavar="TEXT")]
Language = Annotated[str | None, typer.Option(help="A language tag. By default, the scheme's.")]
_NAMING_A_CONCEPT = ("concept", "to", "from_parent", "other", "into", "replacement")


def _id_of(workspace: Workspace, scheme: str, name: str) -> str:
    """An id, or the preferred label of just one concept: a thesaurus's ids are URIs, which nobody wants to type."""
    try:
        return workspace.concept(scheme, name, follow=False).id
    except NotFound:
        hits = workspace.search_concepts(scheme, name)
        ids = [hit.id for hit in hits if hit.label.casefold() == name.casefold()]
        if len(ids) > 1:
            raise BadInput(f"Several concepts are called {name!r}. Give one of these ids: {', '.join(ids)}.") from None
        if not ids:
            raise
        return ids[0]


def _make(scheme: str, given: edits.Edit, preview: bool, comment: str, as_json: bool) -> None:
    with opened() as workspace:
        if isinstance(given, edits.CreateConcept):
            given = replace(given, parents=tuple(_id_of(workspace, scheme, name) for name in given.parents))
        else:
            names = {part: name for part in _NAMING_A_CONCEPT if (name := getattr(given, part, None))}
            given = replace(cast(Any, given), **{part: _id_of(workspace, scheme, name) for part, name in names.items()})
        change = workspace.edit_scheme(scheme, [given], preview=preview, comment=comment)
        show_change(change, preview=preview, as_json=as_json)


@edit.command()
def create(
    scheme: Scheme,
    concept: Annotated[str, typer.Argument(metavar="CONCEPT", help="The concept's id.")],
    label: Annotated[str, typer.Argument(help="Its preferred label.")],
    under: Annotated[list[str] | None, typer.Option(metavar="PARENT", help="A parent. Repeat for several.")] = None,
    notation: Annotated[str | None, typer.Option(help="Its code.")] = None,
    preview: Preview = False,
    comment: Comment = "",
    as_json: AsJson = False,
) -> None:
    """Create a concept."""
    _make(scheme, edits.CreateConcept(concept, label, tuple(under or ()), notation), preview, comment, as_json)


@edit.command()
def label(
    scheme: Scheme,
    concept: Concept,
    text: Text,
    language: Language = None,
    kind: Annotated[str, typer.Option(help="preferred, alternative or hidden.")] = "preferred",
    preview: Preview = False,
    comment: Comment = "",
    as_json: AsJson = False,
) -> None:
    """Rename a concept, or give it another label. The old name still resolves."""
    _make(scheme, edits.SetLabel(concept, text, language, cast(LabelKind, kind)), preview, comment, as_json)


@edit.command()
def move(
    scheme: Scheme,
    concept: Concept,
    to: Annotated[str | None, typer.Option(metavar="PARENT", help="The new parent.")] = None,
    top: Annotated[bool, typer.Option("--top", help="Make it a top concept.")] = False,
    from_parent: Annotated[str | None, typer.Option("--from", help="The parent it leaves, if it has several.")] = None,
    preview: Preview = False,
    comment: Comment = "",
    as_json: AsJson = False,
) -> None:
    """Move a concept and its branch."""
    if top == (to is not None):
        raise typer.BadParameter("Give either --to PARENT or --top.")
    _make(scheme, edits.Move(concept, to, from_parent), preview, comment, as_json)


@edit.command()
def relate(
    scheme: Scheme,
    concept: Concept,
    other: Other,
    cost: Annotated[float | None, typer.Option(help="What a step along the link costs.")] = None,
    preview: Preview = False,
    comment: Comment = "",
    as_json: AsJson = False,
) -> None:
    """Link two concepts as related."""
    _make(scheme, edits.Relate(concept, other, cost), preview, comment, as_json)


@edit.command()
def merge(
    scheme: Scheme,
    concept: Concept,
    into: Annotated[str, typer.Option(help="The concept that stays.")],
    preview: Preview = False,
    comment: Comment = "",
    as_json: AsJson = False,
) -> None:
    """Merge a concept into another, with its records and links."""
    _make(scheme, edits.Merge(concept, into), preview, comment, as_json)


@edit.command()
def deprecate(
    scheme: Scheme,
    concept: Concept,
    replacement: Annotated[str | None, typer.Option(help="The concept that takes its records.")] = None,
    preview: Preview = False,
    comment: Comment = "",
    as_json: AsJson = False,
) -> None:
    """Take a concept out of use."""
    _make(scheme, edits.Deprecate(concept, replacement), preview, comment, as_json)


@edit.command()
def delete(
    scheme: Scheme,
    concept: Concept,
    force: Annotated[bool, typer.Option("--force", help="Even if in use. Records keep it as unmatched.")] = False,
    preview: Preview = False,
    comment: Comment = "",
    as_json: AsJson = False,
) -> None:
    """Delete a concept. Its children move up."""
    _make(scheme, edits.DeleteConcept(concept, force), preview, comment, as_json)


@edit.command()
def map_term(
    scheme: Scheme,
    term: Annotated[str, typer.Argument(help="The term, as `kinpath terms` lists it.")],
    concept: Concept,
    preview: Preview = False,
    comment: Comment = "",
    as_json: AsJson = False,
) -> None:
    """Make an unmatched term name a concept, now and in every later import."""
    _make(scheme, edits.MapTerm(term, concept), preview, comment, as_json)


@app.command()
def starter(
    which: Annotated[str | None, typer.Argument(metavar="[STARTER]", help="Leave it out to list them.")] = None,
    name: Annotated[str | None, typer.Option("--as", help="What to call the scheme.")] = None,
    as_json: AsJson = False,
) -> None:
    """Add a ready-made scheme, such as sector or occupation."""
    if which is None and as_json:
        show_json(starters.starters())
    elif which is None:
        show_table(
            ["starter", "concepts", "title"], [(it.id, it.concept_count, it.title) for it in starters.starters()]
        )
        note("To add one: kinpath starter STARTER")
    else:
        description = starters.starter(which).definition.description
        with opened(create=True) as workspace:
            change = workspace.add_starter(which, name=name)
            if as_json:
                show_change(change, preview=False, as_json=True)
            else:
                say(f"Revision {change.revision}: {change.summary}\n{description}")


@app.command()
def terms(
    collection: Annotated[str | None, typer.Argument(help="Only this collection's.")] = None,
    scheme: Annotated[str | None, typer.Option(help="Only those looked up in this scheme.")] = None,
    first: First = 20,
    as_json: AsJson = False,
) -> None:
    """List the terms that matched no concept, commonest first, with suggestions."""
    with opened() as workspace:
        page = workspace.unmatched_terms(collection, scheme=scheme, first=first)
        if as_json:
            names = "term", "scheme", "count", "collections", "suggestions"
            show_json([{name: getattr(term, name) for name in names} for term in page])
        elif page.total_count:
            rows = [
                [it.count, it.term, it.scheme, ", ".join(_with_id(each.label, each.concept) for each in it.suggestions)]
                for it in page
            ]
            show_table(["count", "term", "scheme", "suggestions"], rows)
            note(f"{len(page):,} of {page.total_count:,}. To map one: kinpath edit map-term SCHEME TERM CONCEPT")
        else:
            note("Every term matches a concept.")


def _with_id(label: str, id: str) -> str:
    return label if label == id else f"{label} ({id})"
