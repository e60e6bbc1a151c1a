"""Invented files that say the same as a clean one in another way."""

import json

import pytest

from kinpath.access import ANONYMOUS
from kinpath.curation.pathways.editing import ActionEdit, NewStep
from kinpath.errors import BadFile, BadInput
from kinpath.loaders.documents.reading import read_document
from kinpath.loaders.records.terms import resolution
from kinpath.settings import Settings
from kinpath.taxonomies.model import Concept, Label, SchemeContent
from kinpath.taxonomies.scheme import Scheme


def saved_as(workspace, text, name="x.csv", collection=None):
    return workspace.import_upload(name, text.encode(), name=collection)


@pytest.mark.parametrize("header", ["date", "start", "Date of birth", "createdAt"])
def test_a_column_of_day_counts_is_the_same_as_one_of_dates(workspace, header):
    report = saved_as(workspace, f"id,{header}\na,43831\nb,36585.75\nc,\nd,unknown\n")
    assert [field.type for field in report.collections[0].fields] == ["period"]
    assert "43831 is read as 2020-01-01" in " ".join(report.notes)
    clean = f"id,{header}\na,2020-01-01\nb,2000-02-29 18:00:00\nc,\nd,unknown\n"
    assert saved_as(workspace, clean).change.revision is None


@pytest.mark.parametrize(
    ("header", "cells", "kind"),
    [
        ("start salary", (43831, 36585), "number"),
        ("sales to date", (43831, 36585), "number"),
        ("price at date", (43831, 36585), "number"),
        ("date count", (43831, 36585), "number"),
        ("price date", (43831, 36585), "period"),
        ("died", (43831, 36585, 700), "number"),
        ("date", (20200115, 19991231), "period"),
    ],
)
def test_a_header_says_whether_numbers_are_days(workspace, header, cells, kind):
    report = saved_as(workspace, f"id,{header}\n" + "".join(f"r{row},{it}\n" for row, it in enumerate(cells)))
    assert [field.type for field in report.collections[0].fields] == [kind]


def test_day_counts_that_hide_records_are_kept_as_written(workspace, load):
    recipe = """
        [collections.x]
        file = "x.csv"
        id = "id"
        public = true
        hide_when = { date = "43831" }
        fields.date = { type = "period" }
    """
    load({"x.toml": recipe, "x.csv": "id,date\na,43831\nb,43900\n"})
    assert [record.id for record in workspace.acting_as(ANONYMOUS).records("x")] == ["b"]


@pytest.mark.parametrize("kind", ["category", "action"])
def test_episodes_and_steps_may_count_days(workspace, kind):
    text = f"person,{kind},start,end\np,school,{{}},{{}}\np,work,{{}},\n"
    assert not saved_as(workspace, text.format(43831, 43862, 43891.5)).collections[0].unreadable
    assert saved_as(workspace, text.format("2020-01-01", "2020-02-01", "2020-03-01 12:00")).change.revision is None


MONTHS = [f"2020-{month:02}" for month in range(1, 7)]
STATES = ["school", "school", "painting", "painting", "painting", "work"]


def wide(headers=MONTHS, states=STATES, above=""):
    return f"{above}person,{','.join(headers)},age\np,{','.join(states)},21\nq,{'work,' * 6}34\n"


@pytest.mark.parametrize(
    "text",
    [
        *(wide([month.replace("-", between) for month in MONTHS]) for between in (" ", "_", "M", ".", "/")),
        wide(MONTHS[::-1], STATES[::-1]),
        wide(above="Who,Months,,,,,,\n"),
        wide(states=["school", "ｓｃｈｏｏｌ", "painting", "painting.", "Painting\0", "work"]),
    ],
    ids=range(8),
)
def test_a_wide_table_is_read_however_it_is_spelt(workspace, text):
    saved_as(workspace, text)
    assert [(it.category.label, str(it.start), str(it.end)) for it in workspace.episodes("x", "p")] == [
        ("school", "2020-01-01", "2020-03-01"),
        ("painting", "2020-03-01", "2020-06-01"),
        ("work", "2020-06-01", "2020-07-01"),
    ]


def test_quarters_are_not_taken_for_months(workspace):
    report = saved_as(workspace, wide(["2019_1", "2019_2", "2019_3", "2019_4", "2020_1", "2020_2"]))
    assert [it.end.year - it.start.year for it in workspace.episodes("x", "p")] == [2, 3, 1]
    assert "read as the years 1, 2, 3" in " ".join(report.notes)


def test_periods_may_be_headed_by_day_counts_but_codes_are_no_periods(workspace):
    saved_as(workspace, wide(["43831", "43862", "43891", "43922", "43952", "43983"]))
    assert [str(it.start) for it in workspace.episodes("x", "p")] == ["2020-01-01", "2020-03-01", "2020-06-01"]
    assert saved_as(workspace, wide([str(40001 + n) for n in range(6)]), "y.csv").collections[0].episodes is None


@pytest.mark.parametrize(
    ("first", "second", "same"),
    [
        ("painting", "painting.", True),
        ("Oil painting.", "oil painting", True),
        ("Mass", "Mass.", False),
        ("fig", "fig.", False),
        ("1850", "1850.", False),
        ("waiting", "waiting...", False),
    ],
)
def test_a_closing_full_stop_makes_no_new_concept_but_an_abbreviation_does(workspace, first, second, same):
    for name, files in {"together": [[first, second]], "later": [[first], [first, second]]}.items():
        for terms in files:
            rows = "".join(f"r{row},{term}\n" for row, term in enumerate(terms))
            fields = {"k": {"type": "concepts", "scheme": name}}
            report = workspace.import_upload(f"{name}.csv", f"id,k\n{rows}".encode(), fields=fields)
        assert not report.collections[0].unmatched
        assert len(workspace._whole().scheme(name)) == (1 if same else 2)


def test_a_scheme_that_has_both_spellings_keeps_them_apart():
    scheme = Scheme(
        SchemeContent("s", concepts=[Concept("1", (Label("print"),)), Concept("2", (Label("print."),))]).rows()
    )
    assert [resolution(scheme, term).id for term in ("Print", "Print.")] == ["1", "2"]


@pytest.mark.parametrize("kind", ["csv", "json", "jsonl", "xlsx"])
def test_the_export_of_an_empty_collection_imports_again(workspace, tmp_path, kind):
    saved_as(workspace, "id,kind\na,oil\nb,print\n")
    for id in "ab":
        workspace.delete_record("x", id)
    workspace.export("x", path := tmp_path / f"x.{kind}")
    assert workspace.import_file(path, delete_missing=True).change.revision is None


@pytest.mark.parametrize(
    "edit",
    [
        lambda workspace, text: workspace.edit_record("works", "a", {"title": text}),
        lambda workspace, text: workspace.similar("works", like={"title": text}),
        lambda workspace, text: workspace.import_judgements("works", "a 0 b 1", judge=text),
        lambda workspace, text: workspace.edit_steps("people", "p", outcome=text),
        lambda workspace, text: workspace.edit_steps("people", "p", add=[NewStep("cv", "2021", outcome=text)]),
        lambda workspace, text: workspace.edit_action("people", "cv", ActionEdit(label=text)),
        lambda workspace, text: workspace.edit_action("people", "cv", ActionEdit(attributes={text: 1})),
        lambda workspace, text: workspace.edit_action("people", text, ActionEdit(), create=True),
        lambda workspace, text: saved_as(workspace, json.dumps({"id": "a", "title": text}) + "\n", "x.jsonl"),
    ],
)
def test_half_a_character_is_refused_by_name(filled, edit):
    with pytest.raises(BadInput, match="ud800"):
        edit(filled, "a\ud800")


@pytest.mark.parametrize(
    ("declared", "encoding"),
    [("shift_jis", "utf-8"), ("no-such", "utf-8"), ("koi8-r", "koi8-r"), ("iso-2022-jp", "iso-2022-jp")],
)
def test_a_page_is_read_as_unicode_if_it_is_and_else_as_it_declares(declared, encoding):
    page = f'<meta charset="{declared}"><p>Змеи летят</p>'.encode(encoding)
    assert read_document("a", page, "HTML", Settings(), version="").text == "Змеи летят"


@pytest.mark.parametrize("declared", ["shift_jis", "no-such"])
def test_a_page_that_is_not_as_it_declares_is_skipped_for_that(declared):
    with pytest.raises(BadFile, match=f"^it is not in {declared}, which it declares; save it as UTF-8$"):
        read_document("a", f'<meta charset="{declared}"><p>café ÿ</p>'.encode("cp1252"), "HTML", Settings(), version="")


def test_ancestors_without_a_parent_are_pointed_out(load):
    text = "@prefix s: <http://www.w3.org/2004/02/skos/core#> . <a:b> a s:Concept . "
    text += "<a:c> a s:Concept; s:broaderTransitive <a:b> ."
    assert "no skos:broader (1, such as <a:c>)" in " ".join(load({"s.ttl": text}).notes)


def test_a_closing_full_stop_makes_no_new_category(workspace):
    rows = b"id,k\na,painting\nb,Painting.\nc,Mass\nd,Mass.\n"
    workspace.import_upload("x.csv", rows, fields={"k": {"type": "category"}})
    assert [workspace.similar("x", to=id)[0].score for id in "ac"] == [1, 0]
