"""Input at each limit is taken, and input just over it is refused with the setting's name, or cut to it."""

import gzip
import io
import time
import zipfile
from dataclasses import fields, replace
from functools import partial
from itertools import count
from unittest import mock

import numpy as np
import pytest
import xlsxwriter

from kinpath import Settings, Truth, solve_pathway
from kinpath.access import Principal, Role
from kinpath.curation.edits import CreateConcept
from kinpath.errors import BadFile, OverLimit
from kinpath.evaluation.requests import StudyFile
from kinpath.loaders.documents import xml
from kinpath.loaders.tables import delimited, read_table
from kinpath.queries.pathways.solver import solving
from kinpath.queries.timelines import analysis
from kinpath.settings import MEGABYTE, variable
from tests.api import test_limits as served
from tests.api.client import Api

NODES = ["Record:works/a", "Concept:subject/2", "Concept:subject/3"]


def imported(workspace, folder):
    return workspace.import_file(folder / "recipe.toml", dry_run=True)


def gzipped(workspace, folder):
    """A megabyte and a byte, once it is unpacked."""
    return workspace.import_upload("a.csv.gz", gzip.compress(b"id\na".ljust(MEGABYTE + 1)), dry_run=True)


def documents(workspace, folder):
    (pages := folder / "pages").mkdir(exist_ok=True)
    for name in "abc":
        (pages / f"{name}.txt").write_text("Some words.")
    return workspace.import_file(pages, dry_run=True)


def sitemap(workspace, folder, size=0):
    """A dry run, which fetches nothing."""
    text = "".join(f"<url><loc>http://127.0.0.1/{name}</loc></url>" for name in "abc")
    (path := folder / "map.xml.gz").write_bytes(gzip.compress(f"<urlset>{text}</urlset>".ljust(size).encode()))
    return workspace.import_file(path, dry_run=True)


def edited(workspace, _):
    return workspace.edit_scheme("subject", [CreateConcept(name, name) for name in "xyz"], preview=True)


def solved(workspace, _, **options):
    ones = np.ones(3)
    return solve_pathway(ones, ones, np.ones((3, 3)), budget=2, max_distance=9, settings=workspace.settings, **options)


def viewed(workspace, _):
    workspace.delete_view(workspace.save_view("A view", NODES).id)
    return True


def studied(workspace, _):
    table = gzip.compress(b"before,after\n1,2\n2,4\n3,4".ljust(MEGABYTE + 1))
    return workspace.study(table=StudyFile(name="a.csv.gz", data=table))


def slowly_evaluated(workspace, _):
    """By a clock that jumps 100 seconds after its first reading."""
    readings = count()
    viewer = workspace.acting_as(Principal("viewer", Role.ADMIN))
    with mock.patch.object(time, "monotonic", lambda: 100 * bool(next(readings))):
        return viewer.evaluate("works")


def posted(query, workspace, _):
    with Api(workspace) as api:
        body = f'{{"query":"{query}"}}'
        answer = api.http.post("/graphql", content=body, headers={"content-type": "application/json"}).json()
    for error in answer.get("errors", ()):
        assert error["extensions"]["code"] == "OVER_LIMIT"
        raise OverLimit(error["message"])
    return answer["data"]


REFUSED = [
    ("max_file_megabytes", 2, gzipped),
    ("max_table_cells", 40, imported),
    ("max_edits", 3, edited),
    ("max_episodes", 2, imported),
    ("max_matrix_timelines", 2, lambda workspace, _: workspace.timeline_distances("people")),
    ("max_pathway_steps", 3, imported),
    ("max_step_pairs", 2, imported),
    ("max_actions", 3, lambda workspace, _: workspace.central_actions("people")),
    ("max_solver_actions", 3, solved),
    ("max_solver_pathways", 2, lambda workspace, _: workspace.recommend_pathways("people", to="q", first=2)),
    ("max_exact_actions", 3, partial(solved, method="exact")),
    ("max_graph_nodes", 2, lambda workspace, _: workspace.neighbourhood(NODES[0], limit=2)),
    ("max_graph_edges", 2, lambda workspace, _: workspace.graphml(NODES)),
    ("max_graph_steps", 2, lambda workspace, _: workspace.neighbourhood(NODES[0], depth=2)),
    ("max_analysis_size", 5, lambda workspace, _: workspace.centrality(nodes=NODES)),
    ("max_saved_views", 1, viewed),
    ("max_reconciled_terms", 2, lambda workspace, _: workspace.reconcile("subject", ["dog", "cat"])),
    ("max_document_megabytes", 2, partial(sitemap, size=MEGABYTE + 1)),
    ("max_documents", 3, documents),
    ("max_documents", 3, sitemap),
    ("max_judgements", 2, lambda workspace, _: workspace.import_judgements("works", "a 0 b 1\na 0 c 0\n")),
    ("max_evaluation_queries", 3, lambda workspace, _: workspace.evaluate("works", truth=Truth(column="kind"))),
    ("max_evaluation_depth", 5, lambda workspace, _: workspace.evaluate("works", depth=5)),
    ("max_evaluation_seconds", 100, slowly_evaluated),
    ("max_study_megabytes", 2, studied),
    ("max_pooled", 4, lambda workspace, _: workspace.judging_pools("works", first=2, depth=2)),
    ("max_page", 2, lambda workspace, _: workspace.records("works", first=2)),
    ("max_body_kilobytes", 2, partial(posted, "{revision}".ljust(1025 - len('{"query":""}')))),
    ("max_query_tokens", 3, partial(posted, "{revision}")),
    ("max_query_depth", 2, partial(posted, "{viewer{role}}")),
    ("max_query_aliases", 2, partial(posted, "{a:revision b:revision}")),
    ("max_query_cost", 2, partial(posted, "{a:revision b:revision}")),
]


def listed(workspace):
    data, fields = b"id,width\na,wide\nb,thin\n", {"width": {"type": "number"}}
    return len(workspace.import_upload("a.csv", data, fields=fields, dry_run=True).collections[0].unreadable)


def clustered(workspace):
    with mock.patch.object(analysis, "_medoids", wraps=analysis._medoids) as medoids:
        workspace.typical_timelines("people", count=1)
    return len(medoids.call_args.args[0])


CUT = [
    ("max_listed", 2, listed),
    ("max_clustered_timelines", 2, clustered),
    ("max_solver_seconds", 2, lambda workspace: solving._Run("auto", 2, workspace.settings).seconds),
]
SWITCHED = {"max_louvain_size"}
ELSEWHERE = {"max_waiting_requests": served.test_slow_requests_fill_their_own_queue_and_quick_ones_pass}


@pytest.fixture
def limit(filled, monkeypatch):
    return lambda setting, most: monkeypatch.setattr(
        filled._keeper, "settings", replace(filled.settings, **{setting: most})
    )


def test_every_limit_is_tried():
    tried = {setting for setting, *_ in (*REFUSED, *CUT)} | SWITCHED | set(ELSEWHERE)
    assert tried == {setting.name for setting in fields(Settings) if setting.name.startswith("max_")}


@pytest.mark.parametrize(("setting", "needed", "attempt"), REFUSED, ids=[case[0] for case in REFUSED])
def test_the_line_is_where_the_setting_puts_it(filled, folder, limit, setting, needed, attempt):
    limit(setting, needed - 1)
    before = filled._whole()
    with pytest.raises(OverLimit, match=variable(setting)):
        attempt(filled, folder)
    assert filled._whole() is before
    limit(setting, needed)
    assert attempt(filled, folder) is not None


@pytest.mark.parametrize(("setting", "needed", "amount"), CUT, ids=[case[0] for case in CUT])
def test_some_limits_cut_and_do_not_refuse(filled, limit, setting, needed, amount):
    for most in (needed - 1, needed, needed + 1):
        limit(setting, most)
        assert amount(filled) == min(most, needed)


def test_too_many_qrels_are_refused_before_they_are_parsed(filled, limit):
    limit("max_judgements", 2)
    with pytest.raises(OverLimit, match="lines of qrels"):
        filled.import_judgements("works", "nonsense\n" * 3)


def test_communities_change_method_past_their_limit(filled, limit):
    for most, by_louvain in ((4, False), (5, True)):
        limit("max_louvain_size", most)
        assert ("louvain" in filled.communities(nodes=NODES).method.lower()) == by_louvain


def test_a_document_over_its_limit_is_skipped_by_name(filled, tmp_path, limit):
    limit("max_document_megabytes", 1)
    (tmp_path / "long.txt").write_bytes(b"word".ljust(MEGABYTE + 1))
    (tmp_path / "short.txt").write_bytes(b"word".ljust(MEGABYTE))
    with zipfile.ZipFile(tmp_path / "packed.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", b"<a/>".ljust(MEGABYTE + 1))
    report = filled.import_file(tmp_path, dry_run=True)
    assert report.collections[0].added == 1
    assert " ".join(report.notes).count(variable("max_document_megabytes")) == 2


def test_xml_with_too_many_tags_is_never_built(monkeypatch):
    monkeypatch.setattr(xml, "MOST_TAGS", 3)
    assert len(xml.parse_xml(b"<a><b/></a>")) == 1
    with pytest.raises(BadFile, match="more than 3 XML tags"):
        xml.parse_xml(b"<a><b/><b/></a>")


def test_a_stray_cell_far_from_the_table_is_named_as_the_cause(filled):
    with xlsxwriter.Workbook(data := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "id")
        sheet.write(20_000, 16_000, "x")
    with pytest.raises(OverLimit, match="stray cell"):
        filled.import_upload("a.xlsx", data.getvalue())


@pytest.mark.parametrize("block", range(12))
def test_rows_are_counted_alike_wherever_a_block_ends(tmp_path, monkeypatch, block):
    monkeypatch.setattr(delimited, "_BLOCK", block)
    (path := tmp_path / "a.csv").write_text('a,b,c\n1,"x\n""\ny","\n"\n\n2,"p,q\nr,s",t\n')
    table = read_table(path, Settings(max_table_cells=12))
    assert table.frame.rows() == [("1", 'x\n"\ny', None), ("2", "p,q\nr,s", "t")]
    assert "row 4" in table.notes[0]
    with pytest.raises(OverLimit, match="4 rows by 3"):
        read_table(path, Settings(max_table_cells=11))
