"""Top 20 for random query records on Tate, beside `gower` and a vectorised NumPy version, in one run.

Usage: python -m benchmarks.similarity [DATA_FOLDER]
"""

import random
import sys
import tempfile
import warnings
from pathlib import Path

import gower
import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer

import kinpath
from benchmarks.timing import DATA, median_ms, report, run, serving

FLAT = {"artist": 1, "classification": 1, "width": 1, "height": 1, "acquired": 1}
QUERY = """query ($to: ID) { similar(collection: "tate", to: $to) {
  nodes { record { id title } score coverage fields { field similarity contribution } } } }"""


class NumpyPeer:
    """Tate's default fields, with every index built beforehand and no Python loop over records or concepts.

    It knows that the subjects are a three-level tree, so it gets closeness by comparing ancestors and needs no search.
    """

    def __init__(self, artworks: pd.DataFrame, subjects: pd.DataFrame) -> None:
        places = pd.Series(np.arange(len(subjects)), subjects["id"])
        self.parent = subjects["parent_id"].map(places).fillna(-1).to_numpy(int)
        self.grandparent = np.where(self.parent >= 0, self.parent[self.parent], -1)
        tagged = artworks["subject_ids"].str.split("|").explode().map(places).dropna()
        self.members, self.sizes = tagged.to_numpy(int), np.bincount(tagged.index, minlength=len(artworks))
        self.offsets = np.concatenate([[0], np.cumsum(self.sizes)])
        self.tagged = np.flatnonzero(self.sizes)
        columns = ("start_year", "end_year", "width", "height")
        self.numbers = {name: pd.to_numeric(artworks[name], errors="coerce").to_numpy(np.float32) for name in columns}
        self.codes = {name: pd.factorize(artworks[name])[0] for name in ("artist", "classification")}
        media = CountVectorizer(token_pattern="[^,]+", binary=True).fit_transform(artworks["medium"].fillna(""))
        titles = TfidfVectorizer(stop_words="english").fit_transform(artworks["title"].fillna(""))
        self.media, self.titles = ((rows, sparse.csr_matrix(rows.T)) for rows in (media, titles))
        self.media_sizes = np.diff(media.indptr)

    def subjects(self, row: int) -> np.ndarray:
        similarity = np.full(len(self.sizes), np.nan, np.float32)
        mine = self.members[self.offsets[row] : self.offsets[row + 1], None]
        if len(mine):
            near = np.where(self.grandparent == self.grandparent[mine], np.float32(1 / 6), np.float32(0))
            near[self.parent == self.parent[mine]] = 2 / 3
            near[np.arange(len(mine)), mine[:, 0]] = 1
            starts = self.offsets[self.tagged]
            best = np.maximum.reduceat(near.take(self.members, axis=1), starts, axis=1).sum(axis=0)
            best += np.add.reduceat(near.max(axis=0)[self.members], starts)
            similarity[self.tagged] = best / (self.sizes[self.tagged] + len(mine))
        return similarity

    def top(self, row: int) -> np.ndarray:
        apart = {name: np.abs(values - values[row]) for name, values in self.numbers.items()}
        shared, cosine = ((rows[row] @ columns).toarray()[0] for rows, columns in (self.media, self.titles))
        fields = [
            (3, self.subjects(row)),
            (1, np.maximum(0, 1 - (apart["start_year"] + apart["end_year"]) / 100)),
            (0.25, (self.codes["artist"] == self.codes["artist"][row]).astype(np.float32)),
            (1, (self.codes["classification"] == self.codes["classification"][row]).astype(np.float32)),
            (1, 2 * shared / np.maximum(self.media_sizes + self.media_sizes[row], 1)),
            (0.5, np.maximum(0, 1 - apart["width"] / 3000)),
            (0.5, np.maximum(0, 1 - apart["height"] / 2327)),
            (1, cosine),
        ]
        score = np.zeros(len(self.sizes), np.float32)
        for weight, similarity in fields:
            if not (lacking := np.isnan(similarity))[row]:
                score += weight * np.where(lacking, similarity[~lacking].mean(), similarity)
        score[row] = -1
        best = np.argpartition(-score, 20)[:20]
        return best[np.argsort(-score[best])]


def main(data: Path) -> None:
    artworks = pd.read_csv(data / "tate" / "artworks.csv.gz", dtype=object)
    peer = NumpyPeer(artworks, pd.read_csv(data / "tate" / "subjects.csv", dtype=object))
    numbers = artworks[["width", "height", "acquisition_year"]].apply(pd.to_numeric, errors="coerce")
    flat = pd.concat([numbers.fillna(numbers.median()), artworks[["artist", "classification"]].fillna("")], axis=1)
    categorical = [False, False, False, True, True]
    rows = random.Random().sample(range(len(artworks)), 301)
    ids = artworks["accession_number"][rows].tolist()

    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary) / "workspace"
        report("Import Tate", "{:.1f} s, {:.0f} MB".format(*run(folder, "import", data / "tate" / "recipe.toml")))
        run(folder, "similar", "tate", "N00530")
        report("Reopen and answer", f"{median_ms(lambda id: run(folder, 'similar', 'tate', id), ids[:4]) / 1000:.2f} s")
        report("`--help`", f"{median_ms(lambda _: run(folder, '--help'), range(6)) / 1000:.2f} s")
        with warnings.catch_warnings(action="ignore"):
            by_gower = median_ms(
                lambda row: gower.gower_topn(flat.iloc[[row]], flat, cat_features=categorical, n=21), rows[:16]
            )
        by_numpy = median_ms(peer.top, rows)
        with kinpath.open(folder) as workspace:
            on_flat = median_ms(lambda id: workspace.similar("tate", to=id, weights=FLAT), ids)
            on_all = median_ms(lambda id: workspace.similar("tate", to=id), ids)

            def edit_then_rank(id: str) -> None:
                workspace.edit_record("tate", id, {"width": "123", "title": "An edited title", "subject": "557"})
                workspace.similar("tate", to=id)

            edited = median_ms(edit_then_rank, ids[:21])
        with serving(folder) as server:
            server.wait_until_idle()
            over_http = median_ms(lambda id: server.ask(QUERY, to=id), ids)
    report(
        "Number and category fields, Python", f"{on_flat:.2f} ms; gower {by_gower:.0f} ms; {by_gower / on_flat:.0f}x"
    )
    report("Subjects and the rest, Python", f"{on_all:.2f} ms; NumPy {by_numpy:.1f} ms; {by_numpy / on_all:.1f}x")
    report("The same with field scores, HTTP", f"{over_http:.2f} ms; {by_gower / over_http:.1f}x gower")
    report("Edit a record, then rank", f"{edited:.0f} ms")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if len(sys.argv) > 1 else DATA)
