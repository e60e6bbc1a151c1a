import math
import pickle
import random
from collections import Counter

import pytest

from kinpath.access import ANONYMOUS
from kinpath.demo.teaching import write_teaching
from kinpath.errors import BadInput, Unauthenticated

WORDS = ["kite", "wind", "rope", "cloud", "hill", "rain", "frost", "moth", "reed", "pond", "barn", "gull"]


def imported(workspace, folder, rows, name="notes", extra=""):
    (folder / "notes.csv").write_text("id,text,draft\n" + "".join(f"{','.join(row)}\n" for row in rows))
    recipe = f'[collections.{name}]\nfile = "notes.csv"\nid = "id"\npublic = true\nfields.text.type = "text"\n{extra}'
    (folder / "notes.toml").write_text(recipe)
    workspace.import_file(folder / "notes.toml")


@pytest.fixture
def texts(workspace, tmp_path):
    chance = random.Random(1)
    texts = {f"{n:02}": chance.choices(WORDS, range(12, 0, -1), k=chance.randint(3, 30)) for n in range(30)}
    imported(workspace, tmp_path, [(id, " ".join(words), "") for id, words in texts.items()])
    return texts


def test_search_without_feedback_is_bm25(workspace, texts):
    mean, expected = sum(map(len, texts.values())) / len(texts), Counter()
    for word in ("gull", "pond"):
        having = {id: words for id, words in texts.items() if word in words}
        idf = math.log(1 + (len(texts) - len(having) + 0.5) / (len(having) + 0.5))
        for id, words in having.items():
            expected[id] += idf * words.count(word) / (words.count(word) + 1.2 * (0.25 + 0.75 * len(words) / mean))
    found = workspace.topics("notes", search="the Gulls of ponds", feedback=False, first=50).documents
    assert {hit.id: hit.score for hit in found} == pytest.approx(
        {id: it / max(expected.values()) for id, it in expected.items()}
    )
    assert {hit.id for hit in workspace.topics("notes", search="gull pond", first=50).documents} == set(expected)


def test_the_plain_ranking_is_the_top_fifth_by_tf_idf(workspace, texts):
    terms = {
        id: Counter(" ".join(words[at : at + n]) for n in (1, 2, 3) for at in range(len(words) - n + 1))
        for id, words in texts.items()
    }
    having = Counter(term for counts in terms.values() for term in counts)
    for id, counts in terms.items():
        weights = {term: count * math.log(len(texts) / having[term]) for term, count in counts.items()}
        length, found = math.hypot(*weights.values()), workspace.keywords("notes", id, ranking="tfidf", first=99)
        best = sorted(weights.values(), reverse=True)[: math.ceil(len(weights) / 5)]
        assert [it.weight * length for it in found] == pytest.approx(best, rel=1e-5)
        assert [weights[it.text] for it in found] == pytest.approx(best)


def test_hidden_records_count_for_nothing(workspace, tmp_path):
    shown = [("a", "Red kites nest in oak woods", ""), ("b", "Red kites and barn owls", ""), ("c", "Oak woods", "")]
    imported(workspace, tmp_path, [("0", "RED KITES eat secret voles", "yes"), *shown], extra='hide_when.draft = "yes"')
    imported(workspace, tmp_path, shown, name="alone")

    def seen(name, search):
        page = workspace.acting_as(ANONYMOUS).topics(name, search=search)
        hits = [(hit.id, hit.score, hit.snippet, hit.record.keywords()) for hit in page.documents]
        return hits, page.suggested, page.related, page.cluster_map

    for search in (None, "kites", "secret", "secret oak"):
        assert seen("notes", search) == seen("alone", search)
    assert workspace.topics("notes", search="secret").documents.total_count == 1


def test_an_edit_shows_at_once(workspace, texts):
    workspace.topics("notes")
    workspace.edit_record("notes", "03", {"text": "A heron's nest"})
    assert [hit.id for hit in workspace.topics("notes", search="herons").documents] == ["03"]


def test_a_topic_leaves_as_many_records_as_it_says(teaching):
    page = teaching.topics("teaching", search="photosynthesis energy")
    assert "photosynthesis" in {topic.text.lower() for topic in page.suggested[:5]}
    assert all(0 < topic.count < page.documents.total_count for topic in page.related)
    for topic in (*page.suggested, *page.related):
        narrowed = teaching.topics("teaching", search="photosynthesis energy", selected=[topic.text.upper()])
        assert narrowed.documents.total_count == topic.count
    for link in page.cluster_map.links:
        both = teaching.topics("teaching", search="photosynthesis energy", selected=[link.source, link.target])
        assert both.documents.total_count == link.count
    assert page.cluster_map.links
    assert pickle.loads(pickle.dumps(page)).documents[0].snippet == page.documents[0].snippet


@pytest.mark.parametrize("search", ["zzzz", "?!", "\ud800", "火山"])
def test_a_search_for_nothing_finds_nothing(teaching, search):
    page = teaching.topics("teaching", search=search)
    assert (page.documents.total_count, page.suggested, page.related, page.cluster_map.nodes) == (0, (), (), ())


def test_snippets_mark_the_words_found(teaching):
    for hit in teaching.topics("teaching", search="viaducts").documents:
        assert [part.text for part in hit.snippet_parts if part.matched] == ["viaduct"]
        assert "**" not in hit.snippet


def test_desirability_filters_and_pages(teaching):
    asked = {"search": "coal photograph", "order": "desirability"}
    page = teaching.topics("teaching", **asked, first=50)
    assert [hit.score for hit in page.documents] == sorted((hit.score for hit in page.documents), reverse=True)
    for parts in (hit.desirability for hit in page.documents):
        assert (parts.openness is None) == (parts.licence == "unknown")
        assert parts.value == pytest.approx((parts.openness or 0.1) * parts.access * parts.relevance)
    cursor = teaching.topics("teaching", **asked, first=3).documents.end_cursor
    assert [it.id for it in teaching.topics("teaching", **asked, after=cursor).documents] == [
        it.id for it in page.documents[3:]
    ]
    kept = [it.id for it in page.documents if (it.desirability.licence, it.desirability.format) == ("CC BY", "HTML")]
    assert (
        [it.id for it in teaching.topics("teaching", **asked, licences=["cc-by"], formats=["html"]).documents]
        == kept
        != []
    )
    with pytest.raises(BadInput, match="licence"):
        teaching.topics("teaching", licences=["CC-YB"])


def test_see_also_is_the_decayed_mean_of_similarities(teaching):
    trail = ["mean-and-median", "photosynthesis"]
    older, newer = ({it.id: it.score for it in teaching.similar("teaching", to=id, first=50)} for id in trail)
    expected = {id: (0.5 * older[id] + newer[id]) / 1.5 for id in older.keys() & newer.keys()}
    found = teaching.see_also("teaching", trail, decay=0.5, first=50)
    assert {it.id: it.score for it in found} == pytest.approx(expected)
    assert found[0].because == "photosynthesis"
    assert found[0].match.fields[0].reason.text.startswith("Both speak of")


def test_resources_and_keywords_that_a_scheme_lacks(teaching):
    assert (
        teaching.resources("teaching", scheme="teaching-subjects", concept="railways")[0].id
        == "the-railway-comes-to-town"
    )
    assert teaching.resources("teaching", about="Survey design")[0].id == "designing-a-survey"
    assert not teaching.resources("teaching", about="Survey zeppelins")  # half of a label is not most of it
    lacking = {topic.text.lower() for topic in teaching.missing_keywords("teaching", "teaching-subjects", first=40)}
    assert "steam engine" in lacking
    assert not {"photosynthesis", "primary source"} & lacking


def test_suggested_concepts_are_accepted_and_outlive_an_import(workspace, tmp_path, folder):
    workspace.import_file(write_teaching(tmp_path))
    docs = folder({"leaf.md": "# Leaves\nPhotosynthesis in a leaf turns carbon dioxide into sugar, and gives oxygen."})
    workspace.import_file(docs)
    found = {it.concept: it for it in workspace.suggest_concepts("docs", "leaf.md", "teaching-subjects", first=2)}
    assert found["photosynthesis"].matched_label == "Photosynthesis"
    assert {record.collection for record in found["science"].records} == {"teaching"}
    with pytest.raises(Unauthenticated):
        workspace.acting_as(ANONYMOUS).accept_concepts("teaching", "photosynthesis", "teaching-subjects", ["light"])
    for concept in found:
        workspace.accept_concepts("docs", "leaf.md", "teaching-subjects", [concept])
    workspace.import_file(folder({"more.md": "Roots"}))
    assert not set(found) & {it.concept for it in workspace.suggest_concepts("docs", "leaf.md", "teaching-subjects")}
    assert [hit.id for hit in workspace.resources("docs", scheme="teaching-subjects", concept="science")] == ["leaf.md"]


def test_the_explorer_links_keywords_to_their_records(teaching):
    [node] = teaching.find_nodes("steam engine", kinds=["Keyword"], first=1)
    near = {each.id for each in teaching.neighbourhood(node.id).nodes}
    assert {"Record:teaching/how-a-steam-engine-works", "Record:teaching/work-in-the-cotton-mill"} <= near
