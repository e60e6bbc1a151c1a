import json
import os
import stat
import subprocess
import sys
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client
from pathlib import Path

import pytest

import kinpath
from kinpath.errors import NotFound, StoreError
from kinpath.workspace.channel import ADDRESS_FILE
from tests.cli.running import serving

ROWS = "id,title,size,maker\na,First,1,North\nb,[bold]Second\x1b[0m,2,North\nc,Third,5,South\nd,Fourth,big,South\n"
RECIPE = """
[collections.things]
file = "things.csv"
id = "id"
title = "title"
public = true
fields = { size = { type = "number" }, maker = { type = "category" } }
"""
SIMILAR = """{ similar(collection: "things", to: "a",
  weights: [{field: "size", weight: 3}, {field: "maker", weight: 1}]) {
  nodes { record { id } score } } }"""


@pytest.fixture
def files(run):
    Path("things.csv").write_text(ROWS)
    Path("recipe.toml").write_text(RECIPE)


@pytest.fixture
def imported(run, files):
    return run("import", "recipe.toml")


def test_help_loads_nothing_heavy():
    script = (
        "import sys, kinpath.cli as c\ntry: c.main(['--help'])\nexcept SystemExit: print(*sys.modules, file=sys.stderr)"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert "similar" in done.stdout
    assert not {"numpy", "numba", "polars", "pydantic", "strawberry"} & set(done.stderr.split())


def test_help_lists_commands_by_subject(run):
    listed = [line.split()[0] for line in run("--help").out.partition("Commands:\n")[2].splitlines()]
    wanted = ["serve", "import", "similar", "recommend", "terms", "history", "undo", "backup"]
    assert [name for name in listed if name in wanted] == wanted


def test_an_import_says_what_it_could_not_read(imported):
    assert imported.status == 0
    assert "records 4 added" in imported.out
    assert "row 5, column size: 'big'" in imported.out


def test_a_dry_run_leaves_nothing_behind(run, files):
    assert run("import", "recipe.toml", "--dry-run", "--json").json["collections"][0]["added"] == 4
    assert not Path("kinpath-data").exists()


def test_users_text_cannot_steer_the_terminal(run, imported):
    table = run("similar", "things", "a").out
    assert "[bold]Second" in table
    assert "\x1b" not in table


def test_options_reach_the_engine(run, imported):
    def ids(*options):
        return "".join(match["id"] for match in run("similar", "things", *options, "--json").json)

    assert ids("a", "--where", "maker!=north", "--where", "size?") == "c"
    assert ids("--like", "size=5", "-w", "size=1", "--save-profile", "by-size") == "cba"
    assert ids("a", "--profile", "by-size", "--after", "b") == "c"
    assert ids("a", "--within", "b,d", "--vary-by", "maker", "--at-most", "1") == "bd"
    assert "size: 1 against 2" in run("similar", "things", "a", "--why").out


def test_browsing(run, imported):
    assert run("list", "--json").json["collections"][0]["record_count"] == 4
    assert [record["id"] for record in run("records", "things", "south", "--json").json] == ["c", "d"]
    assert run("show", "things", "d", "--json").json["cells"]["size"] == "big"
    assert run("facet", "things", "maker", "--json").json[0] == {"value": "North", "label": "North", "count": 2}
    assert run("cypher", "MATCH (r:Record) RETURN count(r) AS n", "--json").json == [{"n": 4}]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["similar", "things", "a", "--weight", "size"], "NAME=VALUE"),
        (["similar", "things", "a", "--weight", "size=lots"], "must be a number"),
        (["similar", "things", "--like", "maker=North", "--like", "maker=South"], "two values for 'maker'"),
        (["similar", "things", "a", "--weight", "sise=1"], "Did you mean 'size'"),
        (["similar", "things", "a", "--cost", "broder=1"], "Did you mean 'broader'"),
        (["similar", "things", "a", "--workspace", "elsewhere"], "There is no workspace"),
        (["import", "absent.csv"], "absent.csv"),
        (["restore", "things.csv", "--replace"], "backup"),
        (["cypher", "MATCH (r:Record) DETACH DELETE r"], "read"),
        (["token", "create", "x", "--role", "king"], "king"),
    ],
)
def test_a_mistake_gives_one_message(run, imported, arguments, message):
    ran = run(*arguments)
    assert (ran.status, ran.out) == (1, "")
    assert message in ran.err.splitlines()[-1]


def test_a_backup_restores_elsewhere(run, imported):
    assert run("backup", "saved.zip").status == run("restore", "saved.zip", "--workspace", "copy").status == 0
    assert run("similar", "things", "a", "--workspace", "copy") == run("similar", "things", "a")


def test_every_door_works_and_agrees_while_a_server_runs(run, files, tmp_path):
    folder = tmp_path / "kinpath-data"
    with serving(folder) as server, kinpath.open(folder) as workspace:
        assert "Storing" in run("import", "recipe.toml").err
        from_python = [(it.id, it.score) for it in workspace.similar("things", to="a", weights={"size": 3, "maker": 1})]
        printed = run("similar", "things", "a", "--weight", "size=3", "--weight", "maker=1", "--json").json
        assert from_python == [("b", 0.8125), ("d", 0.28125), ("c", 0)] == [(it["id"], it["score"]) for it in printed]
        for answer in server.ask(SIMILAR), run("query", SIMILAR).json:
            assert [(it["record"]["id"], it["score"]) for it in answer["data"]["similar"]["nodes"]] == from_python

        token = run("token", "create", "clerk", "--role", "viewer").out.strip()
        assert server.ask("{ viewer { name } }", token)["data"]["viewer"]["name"] == "clerk"
        assert run("export", "things", "--to", "out.csv").status == run("backup", "saved.zip").status == 0
        assert Path("out.csv").read_text().count("North") == 2
        with pytest.raises(NotFound):
            workspace.record("things", "z")

        address = folder / ADDRESS_FILE
        assert stat.S_IMODE(address.stat().st_mode) == 0o600
        with pytest.raises(AuthenticationError):
            Client(("127.0.0.1", json.loads(address.read_text())["port"]), authkey=b"a guess")
        stranded = kinpath.open(folder)
    with pytest.raises(StoreError, match="has stopped"):
        stranded.collections()
    assert not address.exists()


def test_output_to_a_pipe_is_utf_8_whatever_the_locale(run, tmp_path):
    (tmp_path / "towns.csv").write_text("id,title,size\na,Łódź,1\nb,Leeds,2\n", encoding="utf-8")
    run("import", "towns.csv")
    words, ascii = [sys.executable, "-m", "kinpath", "records", "towns"], {"LC_ALL": "POSIX"}
    assert "Łódź".encode() in subprocess.run(words, env=os.environ | ascii, capture_output=True, check=True).stdout
