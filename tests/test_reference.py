import re
import runpy
import tomllib

from tests.support import ROOT


def test_the_pages_of_commands_and_settings_are_current():
    pages = runpy.run_path(str(ROOT / "docs" / "reference.py"))["pages"]()
    stale = [page for page, text in pages.items() if (ROOT / "docs" / page).read_text(encoding="utf-8") != text]
    assert len(pages) == 2
    assert not stale, "Run `make reference`."


def test_the_architecture_gives_a_reason_for_each_dependency():
    needed = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"]
    table = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8").partition("## Dependencies")[2]
    named = {name.lower() for row in re.findall(r"^\| (.+?) \|", table, re.MULTILINE) for name in row.split(", ")}
    assert {re.split("[<>=]", line)[0].lower() for line in needed} <= named
