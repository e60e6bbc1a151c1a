import gzip
from base64 import b64encode

import pytest

import kinpath
from kinpath import Grade, Options, Ranking, Settings
from kinpath.errors import BadInput, OverLimit
from kinpath.evaluation.requests import StudyFile
from kinpath.evaluation.sheets import participants_in
from tests.api.test_serving import serving
from tests.evaluation.gallery import files

BY_SIZE = Ranking(options=Options(weights={"size": 1}))
STUDY = "query ($table: StudyTable) { study(table: $table) { groups { gain { difference } } } }"


def everything(workspace, progress):
    pools = workspace.judging_pools("works", [Ranking(), BY_SIZE], first=6)
    grades = [Grade(pool.query, it.record.id, at % 3) for pool in pools for at, it in enumerate(pool.candidates)]
    stored, trec = workspace.judge("works", grades), workspace.trec_files("works")
    imported = workspace.import_judgements("works", trec.qrels, judge="second")
    return (
        [[it.record.title for it in pool.candidates] for pool in pools],
        stored,
        trec,
        imported,
        [(it.query, it.record, it.grade, it.author) for it in workspace.judgements("works")],
        workspace.agreement("works"),
        workspace.evaluate("works"),
        workspace.compare("works", Ranking(), BY_SIZE, progress=lambda stage, *_: progress.add(stage)),
        workspace.learn("works", folds=2, save_as="tuned"),
    )


def test_a_served_workspace_evaluates_as_a_local_one_does(workspace, load, tmp_path):
    load(files(60))
    local, forwarded = set(), set()
    expected = everything(workspace, local)
    workspace.close()
    with serving(tmp_path / "workspace", Settings()) as server, kinpath.open(tmp_path / "workspace") as served:
        assert type(served) is not type(workspace)
        found = everything(served, forwarded)
        assert found == expected
        assert forwarded == local != set()
        with pytest.raises(BadInput, match="folds"):
            served.learn("works", folds=1)

        table = {"fileName": "../scores.csv", "base64": b64encode(b"before,after\n1,3\n2,6\n").decode()}
        assert server.post(STUDY, table=table)["data"]["study"]["groups"] == [{"gain": {"difference": 3}}]
        assert "not base64" in server.post(STUDY, table=table | {"base64": "é"})["errors"][0]["message"]


def test_a_study_s_table_has_a_limit_of_its_own():
    with pytest.raises(OverLimit, match="KINPATH_MAX_STUDY_MEGABYTES"):
        participants_in(
            StudyFile(name="scores.csv.gz", data=gzip.compress(b"1,2\n" * 300_000)), Settings(max_study_megabytes=1)
        )
