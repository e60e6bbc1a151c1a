"""What a newcomer is told, on invented tables that come with no recipe."""

from pathlib import Path

import pytest


@pytest.fixture
def imported(run):
    Path("kinds.csv").write_text("Term;Broader term\nPots;\nKettles;Pots\nMugs;Pots\n")
    rows = ["A1;Jo;Kettles;1;Hall", "A2;Al;Mugs;2;Hall", "A3;Ed;Pots;4;Hall", "A4;Di;Ketles;8;Hall"]
    Path("things.csv").write_text("\n".join(["id;Name;Kind;Size;Room", *rows]))
    run("import", "kinds.csv")
    return run("import", "things.csv")


def test_an_import_accounts_for_every_column(imported):
    assert "Titles come from Name." in imported.out
    assert "kept but not compared (2): Name, Room\n" in imported.out
    assert "to make it public" in imported.out


def test_a_saved_profile_is_listed(run, imported):
    assert "profile" not in run("list").out
    run("similar", "things", "A1", "--weight", "size=1", "--save-profile", "Sizes")
    assert ["Sizes", "things"] in [line.split() for line in run("list").out.splitlines()]
    assert [it["id"] for it in run("list", "--json").json["profiles"]["things"]] == ["Sizes"]


def test_a_suggestion_whose_id_is_its_label_is_named_once(run, imported):
    assert run("terms").out.splitlines()[1].split() == ["1", "Ketles", "kinds", "Kettles"]


def test_a_token_only_reads_unless_given_a_role(run, imported):
    run("token", "create", "site", "--collection", "things")
    assert [it["role"] for it in run("token", "list", "--json").json] == ["viewer"]
