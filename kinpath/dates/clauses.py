"""Find the dates among a text's words, and choose the one that says when the thing was made."""

import re

from kinpath.dates import spans
from kinpath.dates import vocabulary as v
from kinpath.dates.ranges import read_range
from kinpath.dates.spans import Span, UnreadableDate
from kinpath.dates.tokens import kinds_of, tokenise
from kinpath.dates.vocabulary import Token

_RUN = re.compile(r"(?:[-nodDmufpe~<>{}&/]|(?<=-)[z0]|0(?=-))+")
_HAS_FIGURES = re.compile("[nodD]")
_UNMISTAKABLE = re.compile("[dDmue]")
_WORDS = v.WORD + v.MAKING + v.LATER_EVENT + v.NAMED_PERIOD + v.MEASURE + v.PRESENT + v.NO_DATE
_NOT_A_YEAR = "it looks like a size or a reference number"
_DANGLING = re.compile(r"[-&/<>p~]+$")  # what belongs to the words that follow: "1850 by Smith"
_TRAILING_LABEL = re.compile(r"\([wvlg&/~p]+\)|[wvlgxz0]+(?![^,;()])|[wx]")
_SAYS_NO_DATE = re.compile(r"[-~/,;()]*|[-~,;()vl]*0[-~,;()vl0&]*")


def read_words(text: str, *, day_first: bool | None) -> Span | None:
    """The span of the folded `text`, or None if it says that there is no date.

    The first date wins, and plain dates listed after it widen it. It gives way only if it is labelled as a later event
    ("printed 2005") or gives the bounds of a named period ("Edo period (1615-1868)").
    """
    tokens = tokenise(text)
    kinds = kinds_of(tokens)
    if _SAYS_NO_DATE.fullmatch(kinds) and not any(map(str.isdigit, text)):
        return None
    chosen: Span | None = None
    fallback: Span | None = None
    problem = UnreadableDate(_NOT_A_YEAR if v.MEASURE in kinds else "it gives no year")
    label_start = 0
    for run in _RUN.finditer(kinds):
        if not _HAS_FIGURES.search(run[0]):
            continue
        start, end = run.span()
        if end < len(kinds) and kinds[end] in _WORDS and (dangling := _DANGLING.search(run[0])):
            end -= len(dangling[0])
        trailing = _TRAILING_LABEL.match(kinds, run.end())
        lead, trail = kinds[label_start:start], trailing[0] if trailing else ""
        label_start = run.end() + (0 if trail in (v.WORD, v.MEASURE) else len(trail))  # the x of 12 x 14 labels both
        labelled = any(kind in _WORDS for kind in lead + trail)
        if chosen and labelled:
            break
        date = tokens[start:end]
        if objection := _objection(date, lead, trail, tokens[start - 1], tokens[min(run.end(), len(tokens) - 1)]):
            problem = objection
            continue
        try:
            span = read_range(date, day_first=day_first)
        except UnreadableDate as error:
            if not labelled or _UNMISTAKABLE.search(run[0]) or any(token.size > 2 for token in date):
                raise
            problem = error  # a number that belongs to a name: "18th Dynasty", "Showa 12"
            continue
        if v.ABOUT in lead:
            span = span._replace(approximate=True)
        if {token.value for token in date if token.kind == v.ERA} == {v.HIJRI} and span.approximate:
            fallback = fallback or span
        elif chosen:
            chosen = _joined(chosen, span, names_century=v.UNIT in kinds[:start] and v.UNIT not in run[0])
        elif v.NAMED_PERIOD in lead:
            fallback = span
        elif v.LATER_EVENT in lead + trail and v.MAKING not in lead + trail:
            fallback = fallback or span
        elif fallback and not labelled and v.LATER_EVENT in kinds[:start]:
            break  # "exhibited 1809, 1840"
        else:
            chosen = span
    if span_found := chosen or fallback:
        return span_found
    raise problem


def _objection(date: list[Token], lead: str, trail: str, before: Token, after: Token) -> UnreadableDate | None:
    """Why a number with these words around it cannot be trusted to be a year: "Box 1850", "1200 mm"."""
    if _UNMISTAKABLE.search(kinds_of(date)):
        return None
    touching = lead[-1:] + trail[:1]
    if v.MEASURE in touching:
        return UnreadableDate(_NOT_A_YEAR)
    if any(kind in (v.MAKING, v.LATER_EVENT, v.NAMED_PERIOD) for kind in lead + trail) and not trail.startswith(v.WORD):
        return None
    is_modern = any(token.size == 4 for token in date)
    if trail.startswith(v.WORD) or (lead.endswith(v.WORD) and not (is_modern and date[0].kind in "~<>")):
        return UnreadableDate(f"{(after if trail.startswith(v.WORD) else before).text!r} is not a word of a date")
    if not is_modern and any(kind in (v.WORD, v.MEASURE) for kind in lead + trail):
        return UnreadableDate("its number may not be a year; add AD or BC to an early one")
    return None


def _joined(first: Span, second: Span, *, names_century: bool) -> Span:
    if names_century and first.start <= second.start and second.end <= first.end:  # "20th century (1923)"
        start, end = first.start if second.open_start else second.start, first.end if second.open_end else second.end
        return Span(start, end, second.approximate)
    both = spans.hull([first, second])
    if first.open_end and second.open_start:  # "after 1850, before 1860"
        return both
    return both._replace(open_start=first.open_start, open_end=first.open_end or second.open_end)
