import pickle

import pytest

from kinpath import Costs
from kinpath.access import ANONYMOUS, OWNER, Principal, Role
from kinpath.curation import edits as e
from kinpath.curation.editing import previewed
from kinpath.errors import BadInput, Conflict, Cycle, Forbidden, NotFound, OverLimit, Unauthenticated
from kinpath.graph.changes import ChangeSet, Graph
from kinpath.graph.plans import Plan
from kinpath.graph.schema import ACTION, ACTION_CLASSIFIED_AS
from kinpath.taxonomies.model import DEFAULT_COSTS, ConceptMapping, Link
from tests.curation.mines import FILES, concept, concepts_of, held, parents, same, scheme, unmatched_of


def test_a_cycle_is_refused_by_name_and_nothing_is_stored(mines):
    before = held(mines)
    with pytest.raises(
        Cycle, match=r"Edit 2 of 2: .*'Mining' \(mining\) under 'Cage' \(cage\) under 'Pit' \(pit\) under 'Mining'"
    ):
        mines.edit_scheme("subject", [e.SetLabel("coal", "Glo"), e.AddParent("mining", "cage")])
    assert same(held(mines), before)


@pytest.mark.parametrize(
    ("leaving", "left", "summary"),
    [(None, set(), "Moved 'Pit' to the top"), ("mining", {"places"}, "Took 'Pit' from under 'Mining'")],
)
def test_only_a_concept_that_leaves_every_parent_is_said_to_go_to_the_top(mines, leaving, left, summary):
    mines.edit_scheme("subject", [e.AddParent("pit", "places")])
    assert mines.edit_scheme("subject", [e.Move("pit", from_parent=leaving)]).summary == summary
    assert parents(mines, "pit") == left


def test_removing_one_parent_removes_only_that_link(mines):
    mines.edit_scheme("subject", [e.AddParent("pit", "places")])
    with pytest.raises(BadInput, match="several parents"):
        mines.move_concept("subject", "pit", to="coal")
    mines.edit_scheme("subject", [e.RemoveParent("pit", "mining")])
    assert (parents(mines, "pit"), parents(mines, "cage")) == ({"places"}, {"pit"})


def test_a_merge_carries_links_records_and_old_names(mines):
    mines.edit_scheme("subject", [e.Relate("colliery", "coal", 0.3), e.Annotate("colliery", "With its buildings.")])
    mines.merge_concepts("subject", "colliery", into="pit")
    assert scheme(mines).content().related == (Link("coal", "pit", 0.3),)
    assert concepts_of(mines, "photos/p2") == concepts_of(mines, "photos/p3") == {"pit"}
    assert scheme(mines).resolve("colliery").id == scheme(mines).resolve("COLLIERY").id == "pit"
    assert concept(mines, "pit").notes[0].text == "With its buildings."
    assert mines.similar("photos", to="p1")[0].score == 1


@pytest.mark.parametrize(
    ("gone", "into", "expected"),
    [
        ("pit", "mining", {"mining": set(), "cage": {"mining"}}),
        ("cage", "mining", {"mining": set(), "pit": {"mining"}}),
        ("mining", "cage", {"pit": set(), "cage": {"pit"}, "lamp": {"cage"}}),
        ("pit", "cage", {"cage": {"mining"}}),
    ],
)
def test_merging_along_a_branch_makes_no_loop(mines, gone, into, expected):
    mines.merge_concepts("subject", gone, into=into)
    assert {id: parents(mines, id) for id in expected} == expected


def test_actions_follow(mines):
    edge = {"source": "miners/x", "target": "subject/colliery", "field": "work"}
    rows = {
        ACTION: ACTION.frame([{"key": "miners/x", "collection": "miners", "id": "x"}]),
        ACTION_CLASSIFIED_AS: ACTION_CLASSIFIED_AS.frame([edge]),
    }
    mines._write(lambda _: Plan(ChangeSet(added=Graph(rows)), "import", "Actions"))
    mines.merge_concepts("subject", "colliery", into="pit")
    assert held(mines)[ACTION_CLASSIFIED_AS]["target"].to_list() == ["subject/pit"]
    mines.edit_scheme("subject", [e.DeleteConcept("pit", force=True)])
    assert held(mines)[ACTION]["unmatched"][0] == '{"work":["Pit"]}'
    mines.map_term("subject", "pit", to="coal")
    assert held(mines)[ACTION_CLASSIFIED_AS]["target"].to_list() == ["subject/coal"]


def test_a_split_places_named_records_and_the_rest(mines):
    parts = (e.Part("deep", "Deep pit", ("photos/p1",), ("cage",)), e.Part("drift", "Drift"))
    mines.edit_scheme("subject", [e.Split("pit", parts, rest="drift")])
    assert (concepts_of(mines, "photos/p1"), concepts_of(mines, "photos/p3")) == ({"deep"}, {"colliery", "drift"})
    assert (parents(mines, "cage"), parents(mines, "drift")) == ({"deep"}, {"mining"})
    assert scheme(mines).resolve("pit").candidates == ("deep", "drift")


def test_deleting_a_concept_in_use_needs_force_and_keeps_the_term(mines):
    with pytest.raises(BadInput, match=r"in use \(2 in all\)"):
        mines.edit_scheme("subject", [e.DeleteConcept("pit")])
    mines.edit_scheme("subject", [e.DeleteConcept("pit", force=True)])
    assert unmatched_of(mines, "photos/p1") == {"subject": ["Pit"]}
    assert parents(mines, "cage") == {"mining"}


def test_a_renamed_concept_answers_to_its_old_label(mines):
    change = mines.edit_scheme("subject", [e.SetLabel("pit", "Mine"), e.SetLabel("pit", "Pwll", "cy")])
    assert (concept(mines, "pit").label(), concept(mines, "pit").label("cy")) == ("Mine", "Pwll")
    assert {scheme(mines).resolve(term).id for term in ("Pit", "mine", "pwll")} == {"pit"}
    assert "Pit → Mine" in str(change.difference)
    mines.edit_scheme("subject", [e.ConfigureScheme(language="cy")])
    assert scheme(mines).label(scheme(mines).position("pit")) == "Pwll"


def test_a_scheme_is_created_mapped_and_deleted(mines):
    name, before = "St John's `old` list", held(mines)
    mines.edit_scheme(
        name,
        [
            e.CreateScheme("=1+1"),
            e.CreateConcept("01", "<b>x</b>"),
            e.CreateConcept("1", "One", ("01",)),
            e.SetLinkCost("01", "1", 0.1),
            e.SetCosts(Costs(related=0.2)),
            e.MapConcept("1", "subject", "colliery", "close"),
        ],
    )
    mines.merge_concepts("subject", "colliery", into="pit")
    content = scheme(mines, name).content()
    assert (content.title, content.broader, content.definition.costs.related) == ("=1+1", (Link("1", "01", 0.1),), 0.2)
    assert content.mappings == (ConceptMapping("1", "subject", "pit", "close"),)
    mines.undo(mines.revision)
    mines.edit_scheme(name, [e.DeleteScheme()])
    assert same(held(mines), before)


@pytest.mark.parametrize(
    ("edit", "error", "words"),
    [
        (e.Move("pitt"), NotFound, "no concept 'pitt'"),
        (e.CreateConcept("pit", "Again"), BadInput, "already has"),
        (e.CreateConcept("new", " "), BadInput, "needs some text"),
        (e.SetLabel("pit", "x\ud800"), BadInput, "not a printable"),
        (e.SetLabel("pit", "x", kind="prefered"), BadInput, "Did you mean 'preferred'"),
        (e.Relate("pit", "coal", -1), BadInput, "0 or more"),
        (e.Relate("pit", "coal", float("inf")), BadInput, "finite"),
        (e.Relate("pit", "pit"), BadInput, "itself"),
        (e.Merge("pit", "pit"), BadInput, "itself"),
        (e.AddParent("pit", "pit"), Cycle, "cycle"),
        (e.SetLinkCost("pit", "coal", 1), BadInput, "no link"),
        (e.ConfigureScheme(order="size"), BadInput, "no order"),
        (e.DeleteScheme(), BadInput, "uses the scheme"),
        (e.CreateScheme(), BadInput, "taken"),
        ("move", BadInput, "not an edit"),
    ],
)
def test_a_senseless_edit_is_refused(mines, edit, error, words):
    with pytest.raises(error, match=words):
        mines.edit_scheme("subject", [edit])


def test_only_curators_edit_and_within_the_limit(mines):
    with pytest.raises(Unauthenticated):
        mines.acting_as(ANONYMOUS).move_concept("subject", "pit")
    with pytest.raises(Forbidden):
        mines.acting_as(Principal("ed", Role.EDITOR, frozenset({"photos"}))).move_concept(
            "subject", "pit", preview=True
        )
    with pytest.raises(OverLimit):
        mines.edit_scheme("subject", [e.Move("pit")] * (mines.settings.max_edits + 1))


def test_a_stale_edit_names_what_came_between(mines):
    mines.move_concept("subject", "pit", to="places", expected_revision=1)
    with pytest.raises(Conflict, match=r"revision 2 by owner \(Moved 'Pit' under 'Places'\)"):
        mines.move_concept("subject", "pit", to="coal", expected_revision=1)
    assert mines.move_concept("subject", "pit", to="places").revision is None


def test_a_preview_foretells_the_rankings_and_stores_nothing(mines):
    def top(id):
        return {match.id: (rank, match.score) for rank, match in enumerate(mines.similar("photos", to=id, first=10), 1)}

    change = pickle.loads(pickle.dumps(mines.move_concept("subject", "pit", to="places", preview=True)))
    assert (change.revision, mines.revision) == (None, 1)
    assert "parent: Mining → Places" in str(change.difference)
    assert ([it.id for it in change.impact.concepts], change.impact.record_count) == (["pit", "cage"], 3)
    before = {shift.id: top(shift.id) for shift in change.impact.shifts}
    foreseen = previewed(mines._whole(), OWNER, "subject", [e.Move("pit", "places")])
    stored = mines.move_concept("subject", "pit", to="places")
    assert same(foreseen.graph, mines._whole().graph)
    assert len(before) == 3
    for shift in change.impact.shifts:
        assert {it.id: (it.rank_before, it.score_before) for it in shift.matches if it.rank_before} == before[shift.id]
        assert {it.id: (it.rank_after, it.score_after) for it in shift.matches if it.rank_after} == top(shift.id)
    assert pickle.loads(pickle.dumps(stored)).impact is None
    assert stored.impact == change.impact


def test_unmatched_terms_are_ranked_suggested_and_mapped_for_good(mines, load):
    page = mines.unmatched_terms("photos", first=2)
    assert [(it.term, it.count, it.suggestions[0].concept) for it in page] == [
        ("Chaple", 3, "chapel"),
        ("Pitt", 1, "pit"),
    ]
    assert [it.term for it in mines.unmatched_terms("photos", after=page.end_cursor)] == ["Secret hidden term"]
    mines.map_term("subject", "CHAPLE", to="chapel")
    assert (concepts_of(mines, "photos/p6"), unmatched_of(mines, "photos/p6")) == ({"chapel"}, {"subject": ["Pitt"]})
    assert load(FILES).change.revision is None
    load(FILES | {"photos.csv": FILES["photos.csv"] + "    p8,New,chaple,,\n"})
    assert concepts_of(mines, "photos/p8") == {"chapel"}


def test_a_scheme_made_from_values_still_grows_after_edits(mines, load):
    mines.edit_scheme("illness", [e.SetCosts(Costs(related=0.1)), e.Merge("Secret eye", "Secret lung")])
    load(FILES | {"miners.csv": FILES["miners.csv"] + "    m3,Pit,Cough\n"})
    assert "Cough" in scheme(mines, "illness")
    assert scheme(mines, "illness").resolve("secret eye").id == "Secret lung"


def test_on_tate_a_merge_preview_counts_the_records_of_the_file(tate, shared_data):
    import polars as pl

    subjects = pl.read_csv(shared_data / "tate" / "artworks.csv.gz", infer_schema=False)["subject_ids"].str.split("|")
    (first, _), (second, _) = subjects.explode().drop_nulls().value_counts(sort=True).head(2).rows()
    change = tate.merge_concepts("subject", second, into=first, preview=True)
    (records,) = (tally for tally in change.difference.tallies if tally.kind == "record")
    assert records.changed == subjects.list.contains(second).sum() <= change.impact.record_count
    assert change.impact.shifts


def test_only_the_cost_that_changes_is_listed(workspace):
    def alterations(costs):
        return [
            str(it)
            for item in workspace.edit_scheme("new", [e.SetCosts(costs)]).difference.items
            for it in item.alterations
        ]

    workspace.edit_scheme("new", [e.CreateScheme()])
    assert alterations(Costs(related=0.4).over(DEFAULT_COSTS)) == ["cost of a step to a related concept: 1 → 0.4"]
    assert workspace._whole().scheme("new").definition.costs == Costs(related=0.4)
    assert alterations(Costs(density=True)) == [
        "steps cost more in crowded branches: no → yes",
        "cost of a step to a related concept: 0.4 → 1",
    ]
