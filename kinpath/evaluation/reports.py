"""A result laid out as text, tables and plots, for a terminal or for a page that needs no other file."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape

from kinpath.evaluation.measures import RECALL_LEVELS
from kinpath.evaluation.plots import Line, line_chart
from kinpath.evaluation.results import Comparison, Evaluation
from kinpath.evaluation.statistics import Difference
lazy from kinpath.evaluation.agreement import Agreement
lazy from kinpath.evaluation.learning import Learned
lazy from kinpath.evaluation.studies import Study
lazy from kinpath.queries.similarity.options import Options

type Result = Evaluation | Comparison | Learned | Study | Agreement

_TEST = ("before", "after", "difference", "95% low", "95% high", "p", "effect size", "power", "needed")
_MOST_POINTS = 200
_STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1b1b1b; max-width: 62rem; margin: 2rem auto; padding: 0 1rem }
section { overflow-x: auto } table { border-collapse: collapse; margin: 1rem 0 }
th, td { padding: .25rem .7rem; border-bottom: 1px solid #ddd; text-align: left }
.number { text-align: right; font-variant-numeric: tabular-nums } svg { max-width: 100%; height: auto }
"""


@dataclass(frozen=True)
class Section:
    title: str
    text: Sequence[str] = ()
    headings: Sequence[str] = ()
    rows: Sequence[Sequence[object]] = ()
    plots: Sequence[str] = ()


def sections(result: Result, *, per_query: bool) -> list[Section]:
    if isinstance(result, Evaluation):
        return [_overall(result), *([_each_query(result)] if per_query else ())]
    if isinstance(result, Comparison):
        return _comparison(result)
    # These load the engine, which measuring a TREC run has no need of.
    if isinstance(result, Learned):
        return _learned(result)
    return _study(result) if isinstance(result, Study) else _agreement(result)


def report_page(result: Result) -> str:
    """One HTML document with no script, which loads nothing."""
    policy = "default-src 'none'; style-src 'unsafe-inline'"
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>Kinpath evaluation</title><style>{_STYLE}</style></head>\n<body><main><h1>Kinpath evaluation</h1>\n"
        f"{''.join(map(_html, sections(result, per_query=True)))}</main></body></html>\n"
    )


def _html(section: Section) -> str:
    parts = [f"<h2>{escape(section.title)}</h2>", *(f"<p>{escape(text)}</p>" for text in section.text)]
    if section.rows:
        columns = zip(*section.rows, strict=True)
        kinds = [' class="number"' * any(isinstance(it, int | float) for it in column) for column in columns]

        def line(tag: str, cells: Sequence[object]) -> str:
            written = (f"<{tag}{kind}>{escape(_shown(it))}</{tag}>" for kind, it in zip(kinds, cells, strict=True))
            return f"<tr>{''.join(written)}</tr>\n"

        body = "".join(line("td", row) for row in section.rows)
        parts.append(f"<table><thead>{line('th', section.headings)}</thead><tbody>{body}</tbody></table>")
    return f"<section>{''.join([*parts, *section.plots])}</section>\n"


def _shown(value: object) -> str:
    return "–" if value is None else f"{value:,.3f}" if isinstance(value, float) else str(value)


def _overall(found: Evaluation) -> Section:
    rows = [(score.measure, score.value, score.low, score.high) for score in found.scores]
    return Section(
        f"Measures of {found.name}", found.notes, ("measure", "value", "95% low", "95% high"), rows, _plots(found)
    )


def _each_query(found: Evaluation) -> Section:
    headings = ("query", *(score.measure for score in found.queries[0].scores), "title")
    rows = [(it.query, *(score.value for score in it.scores), it.title) for it in found.queries]
    return Section("Each query", (), headings, rows)


def _plots(*evaluations: Evaluation) -> list[str]:
    if not evaluations[0].precision_at_recall:
        lines = [Line(it.name, _by_rating(it)) for it in evaluations]
        return [
            line_chart(lines, title="Closeness by rating", x_label="Pairs, lowest rated first", y_label="Closeness")
        ]
    lines = [Line(it.name, list(zip(RECALL_LEVELS, it.precision_at_recall, strict=True))) for it in evaluations]
    return [line_chart(lines, title="Precision and recall", x_label="Recall", y_label="Interpolated precision")]


def _by_rating(found: Evaluation) -> list[tuple[float, float]]:
    ordered = sorted(found.queries, key=lambda pair: pair.scores[1].value)
    return _spread([pair.scores[0].value for pair in ordered])


def _spread(values: Sequence[float]) -> list[tuple[float, float]]:
    """At most a few hundred of `values`, evenly from 0 to 1."""
    places = sorted({*range(0, len(values), len(values) // _MOST_POINTS + 1), len(values) - 1})
    return [(place / max(len(values) - 1, 1), values[place]) for place in places]


def _test(it: Difference) -> tuple[object, ...]:
    p_value = None if it.p_value is None else f"{it.p_value:.2g}"
    return it.before, it.after, it.difference, it.low, it.high, p_value, it.effect_size, it.power, it.needed


def _comparison(found: Comparison) -> list[Section]:
    plots, measure = _plots(found.before, found.after), found.difference.measure
    if found.before.precision_at_recall:
        changes = sorted((found.after.values(measure) - found.before.values(measure)).tolist())
        line, title = Line("change", _spread(changes)), "The change for each query"
        plots.insert(0, line_chart([line], title=title, x_label="Share of queries", y_label=measure, y_range=(-1, 1)))
    text = (found.verdict, f"Better for {found.better:,}, worse for {found.worse:,}, the same for {found.same:,}.")
    rows = [(it.measure, *_test(it)) for it in found.differences]
    moved = [(it.query, it.before, it.after, it.title) for it in found.moved]
    title = f"{found.after.name} against {found.before.name}"
    return [
        Section(title, (*text, *found.after.notes), ("measure", *_TEST), rows, plots),
        *([Section("Moved most", (), ("query", "before", "after", "title"), moved)] if moved else ()),
    ]


def _learned(found: Learned) -> list[Section]:
    rows = []
    for field, weight in (found.options.weights or {}).items():
        each = [(fold.weights or {})[field] for fold in found.folds]
        tuning = found.options.tuning_of(field)
        alike = sum(fold.tuning_of(field) == tuning for fold in found.folds)
        rows.append((field, weight, min(each), max(each), _said(tuning.given()), alike))
    agreed = sum(fold.costs == found.options.costs for fold in found.folds)
    costs = f"Costs: {_costs(found.options)}, as chosen in {agreed} of {len(found.folds)} folds."
    headings = ("field", "weight", "least in a fold", "most in a fold", "tuning", "folds tuned so")
    text = (found.verdict, found.against_equal.verdict, costs)
    return [Section("What was learned", text, headings, rows), *_comparison(found.against_start)]


def _costs(options: Options) -> str:
    return _said(options.costs.given() if options.costs else {}) or "the schemes' own"


def _said(settings: Mapping[str, object]) -> str:
    return ", ".join(f"{name} {value}" for name, value in settings.items())


def _study(found: Study) -> list[Section]:
    lines = [Line(it.name, [(0, it.gain.before), (1, it.gain.after)]) for it in found.groups]
    means = [mean for line in lines for _, mean in line.points]
    span = (min(0, *means), max(0, *means) * 1.25 or 1)
    plot = line_chart(lines, title="Mean scores", x_label="From before (0) to after (1)", y_label="Score", y_range=span)
    groups = [(it.name, it.participants, *_test(it.gain), it.normalised_gain) for it in found.groups]
    contrasts = [(it.group, *_test(it.gain), it.adjusted_p_value) for it in found.contrasts]
    made = [Section("Gains", (found.verdict, *found.notes), ("group", "n", *_TEST, "normalised gain"), groups, [plot])]
    if contrasts:
        headings = ("group", "control's gain", "gain", *_TEST[2:], "adjusted p")
        made.append(Section(f"Against {found.contrasts[0].control}", (), headings, contrasts))
    return made


def _agreement(found: Agreement) -> list[Section]:
    text = [
        f"Of {found.judged:,} judged pairs, {found.shared:,} have several judges, who agree on {found.unanimous:,}."
    ]
    if found.alpha is not None:
        text.append(f"Krippendorff's alpha is {found.alpha:.3f}, where 1 is full agreement and 0 is chance.")
    pairs = [(it.first, it.second, it.shared, it.agreed, it.kappa) for it in found.pairs]
    return [
        Section("Judges", text, ("judge", "judgements"), [(it.name, it.judgements) for it in found.judges]),
        *([Section("Each two", (), ("judge", "and", "shared", "agreed", "kappa"), pairs)] if pairs else ()),
    ]
