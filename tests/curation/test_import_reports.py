"""A report shows the file being imported, and nothing else."""

PEOPLE = """
    [schemes.trade]
    file = "trades.csv"
    id = "id"
    label = "id"

    [collections.people]
    file = "people.csv"
    id = "id"
    fields = { born = { type = "period" }, trade = { type = "concepts" } }
"""
FILES = {
    "people.toml": PEOPLE,
    "trades.csv": "id\nmining\nfishing\n",
    "people.csv": "id,born,trade\na,1950,mining\nb,long ago,juggling\n",
}


def test_a_report_samples_each_column_and_names_the_image_and_link(load):
    rows = [
        f"{n},{'ab'[n % 2]},{'word ' * 40 * (n == 1500)},https://example.org/{n}.jpg,https://example.org/item/{n}"
        for n in range(2000)
    ]
    [report] = load({"things.csv": "\n".join(["id,kind,note,image,url", *rows])}, dry_run=True).collections
    samples = {sample.column: sample.values for sample in report.samples}
    assert (samples["id"], samples["kind"]) == (("0", "1", "2"), ("a", "b"))
    assert samples["note"] == (("word " * 16)[:79] + "…",)
    assert (report.image, report.link) == ("image", "url")


def test_a_file_of_episodes_is_not_blamed_for_stored_cells(load):
    [first] = load(FILES).collections
    assert (first.unreadable_count, first.unmatched_count) == (1, 1)
    episodes = "record,category,start,end\na,work,1970,1980\nb,work,1971,1975\nb,work,1976,whenever\n"
    [report] = load({"jobs.csv": episodes}, name="people", dry_run=True).collections
    assert [(cell.row, cell.text) for cell in report.unreadable] == [(4, "whenever")]
    assert (report.unreadable_count, report.unmatched, report.fields, report.samples) == (1, (), (), ())


def test_terms_of_records_that_the_file_lacks_are_not_listed(load):
    load(FILES)
    [report] = load({"people.csv": "id,born,trade\nc,1960,mime\n"}).collections
    assert [term.term for term in report.unmatched] == ["mime"]
