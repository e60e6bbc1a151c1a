"""Calls every field that introspection lists, with arguments that aim at the things in museum.py.

A new text, ID or JSON argument needs values in `PLAUSIBLE`. None may hold the canary, since errors quote arguments.
"""

import json
from base64 import b64encode
from itertools import islice, product

from graphql import (
    build_client_schema,
    get_introspection_query,
    get_named_type,
    is_enum_type,
    is_input_object_type,
    is_leaf_type,
    is_required_argument,
    is_required_input_field,
)

COLLECTIONS = ["photos", "clients", "notes"]
SCHEMES = ["subject", "needs", "makers"]
RECORDS = ["p1", "c1", "h1", "n1"]
CONCEPTS = ["coal", "canar", "work"]
FIELDS = ["subject", "maker", "date", "donor", "need"]
NODES = ["Concept:subject/coal", "Record:photos/p1", "Record:photos/h1", "Record:clients/c1", "Scheme:makers"]
WORDS = ["canar", "miners"]
PLAUSIBLE = {
    "Query.scheme(id)": SCHEMES,
    "Query.collection(id)": COLLECTIONS,
    "Scheme.concept(id)": CONCEPTS,
    "Query.closeness(to)": CONCEPTS,
    "Mutation.moveConcept(to)": ["leisure"],
    "Mutation.revokeToken(name)": ["spare"],
    "Query.graphNode(id)": NODES,
    "Query.path(from)": NODES[:3],
    "Query.path(to)": NODES[1:],
    "Query.centrality(within)": [[*COLLECTIONS, *SCHEMES], ["photos", "subject", "makers"]],
    "Query.communities(within)": [[*COLLECTIONS, *SCHEMES], ["photos", "subject", "makers"]],
    "Mutation.editEpisode(id)": ["p1/1", "h1/1"],
    "Mutation.removeEpisode(id)": ["p1/1", "h1/1"],
    **dict.fromkeys(["Collection.action(id)", "Mutation.editAction(id)"], ("clean", "scan", "canar")),
    **dict.fromkeys(["action", "done", "earlier", "pathway", "require", "requires", "start", "step"], ("clean",)),
    **dict.fromkeys(["end", "exclude", "later", "StepSwap(into)"], ("scan",)),
    **dict.fromkeys(["outcome", "outcomes"], ("fair",)),
    **dict.fromkeys(["NewStep(start)", "NewStep(end)"], ("2001",)),
    "SchemeConcepts(concepts)": ["coal"],
    "attribute": ["cost", "canar"],
    "attributes": [{"price": 5}],
    "diagnosis": [{"subject": "coal"}],
    "EpisodeInput(start)": ["1990"],
    "EpisodeInput(end)": ["1995"],
    "EpisodeInput(keywords)": ["miners"],
    "EpisodeInput(link)": ["https://example.org/"],
    **dict.fromkeys(["category", "categories"], ("travel", "canar")),
    **dict.fromkeys(["primary", "secondary"], ("coal",)),
    "parts": [{"title": "Retitled"}],
    "types": [["category", "concepts", "period", "text"]],
    "same": ["maker", "donor"],
    "AnnotateEdit(kind)": ["scope"],
    "MapConceptEdit(kind)": ["close"],
    "SetLabelEdit(kind)": ["alternative"],
    **dict.fromkeys(["children", "fromParent", "other", "parent", "parents", "replacement", "rest"], ("mining",)),
    **dict.fromkeys(["credit", "description", "label", "layout", "notation", "title"], ("Fresh",)),
    **dict.fromkeys(["RatingInput(first)", "RatingInput(second)"], ("coal", "canar")),
    **dict.fromkeys(["column", "fields", "groupBy", "leaveOut"], ("subject", "donor")),
    **dict.fromkeys(["control", "group", "judge", "judges", "saveAs"], ("owner", "canar")),
    **dict.fromkeys(["measures", "worstBy"], ("map",)),
    **dict.fromkeys(["queries", "query"], ("n2", "p1", "h1")),
    "Mutation.importJudgements(topics)": ["<top><num>n1<title>pit</top>"],
    "RatingsTable(base64)": [b64encode(b"first,second,rating\ncoal,slate,3\ncoal,fishing,2\ncoal,canar,1").decode()],
    "RatingsTable(fileName)": ["ratings.csv"],
    **{f"RatingsTable({column})": [column] for column in ("first", "second", "rating")},
    "StudyTable(base64)": [b64encode(b"participant,group,before,after\n1,a,1,2\n2,a,1,4\n3,b,2,2\n4,b,1,2").decode()],
    "StudyTable(fileName)": ["study.csv"],
    **{f"StudyTable({column})": [column] for column in ("participant", "group", "before", "after")},
    **dict.fromkeys(["about", "selected"], ("canar", "miners")),
    "concepts": ["coal"],
    "formats": ["html"],
    "licences": ["unknown"],
    "starter": ["sector"],
    "trail": RECORDS,
    "qrels": ["n1 0 n2 1", "p1 0 h1 1"],
    "separator": [";"],
    "findings": ["none"],
    "kinds": ["Record", "Concept"],
    "node": NODES,
    "nodes": [NODES, NODES[:2]],
    "order": ["label"],
    "record": RECORDS,
    "records": RECORDS[:2],
    "relations": ["CLASSIFIED_AS"],
    "target": ["canar"],
    "targetScheme": SCHEMES[1:],
    "term": WORDS,
    "after": ["YWZ0ZXI6aDE="],  # the cursor after h1
    "cells": [{"title": "Retitled"}],
    "collection": COLLECTIONS,
    "collections": COLLECTIONS,
    "comment": ["Tidying"],
    "concept": CONCEPTS,
    "equals": ["canar"],
    "expectedRevision": [3],
    "field": FIELDS,
    "first": [5],
    "from": CONCEPTS,
    "id": RECORDS,
    "ids": RECORDS,
    "into": ["slate"],
    "language": ["cy"],
    "like": [{"subject": "coal"}, {"maker": "canar", "words": "canar"}],
    "max": ["2000"],
    "min": ["1800"],
    "name": ["fresh"],
    "near": ["1910"],
    "profile": ["usual"],
    "revision": [1, 2, 3],
    "scheme": SCHEMES,
    "search": WORDS,
    "text": WORDS,
    "to": RECORDS,
    "toScheme": SCHEMES,
    "under": CONCEPTS,
    "varyBy": ["donor", "maker"],
}
BY_TYPE = {"Boolean": [True, False], "Int": [2], "Float": [0.5]}
MOST_COMBINATIONS = 30
ROUTES_PER_TYPE = 3


class Unfillable(Exception):
    pass


def literal(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{name}: {literal(each)}" for name, each in value.items()) + "}"
    return json.dumps(value)


def values_for(owner, name, kind):
    """GraphQL literals for an argument or an input field. A lone value is also a list of one."""
    named = get_named_type(kind)
    if is_enum_type(named):
        return list(named.values)
    if is_input_object_type(named):
        required, extras = choices(named.name, named.fields, is_required_input_field)
        filled = [*required, *({**base, **extra} for base in required[:1] for extra in extras)]
        if "field" in named.fields:
            filled += [
                {"field": literal(field), **extra} for field in FIELDS[1:] for extra in extras if "text" in extra
            ]
        return ["{" + written(each) + "}" for each in filled]
    values = PLAUSIBLE.get(f"{owner}({name})") or PLAUSIBLE.get(name) or BY_TYPE.get(named.name)
    if values is None:
        raise Unfillable(f"{owner}({name})")
    if named.name in BY_TYPE and isinstance(values[0], str):
        values = BY_TYPE[named.name]
    return [literal(value) for value in values]


def choices(owner, arguments, is_required):
    """Combinations of the required arguments, and each value of each optional one alone."""
    values = {name: values_for(owner, name, argument.type) for name, argument in arguments.items()}
    required = [name for name, argument in arguments.items() if is_required(argument)]
    combinations = list(product(*(values[name] for name in required)))
    step = len(combinations) // MOST_COMBINATIONS + 1
    extras = [{name: value} for name in values if name not in required for value in values[name]]
    return [dict(zip(required, each, strict=True)) for each in combinations[::step]], extras


def written(arguments):
    return ", ".join(f"{name}: {value}" for name, value in arguments.items())


def introspected(api):
    return build_client_schema(api.data(get_introspection_query()))


def plain_fields(kind, depth):
    """Its scalars and, `depth` levels down, those of whatever it gives without arguments."""
    selected = ["__typename"]
    for name, field in getattr(kind, "fields", {}).items():
        if is_plain(field):
            selected.append(name)
        elif depth and not field.args:
            selected.append(f"{name} {{ {plain_fields(get_named_type(field.type), depth - 1)} }}")
    return " ".join(selected)


def is_plain(field):
    return is_leaf_type(get_named_type(field.type)) and not field.args


def found_something(answer, depth):
    """Whether any object came back `depth` fields down."""

    def descend(value, left):
        if isinstance(value, list):
            return any(descend(each, left) for each in value)
        return value is not None and (not left or descend(next(iter(value.values())), left - 1))

    return descend(answer.get("data"), depth)


def walk(schema, root, ask):
    """Yields `(field, query, answer)` for each call. Types are entered by the first few routes that gave something."""
    operation = "mutation" if root is schema.mutation_type else "query"
    pending, entered = [(root, ())], {}
    while pending:
        kind, route = pending.pop(0)
        for name, field in getattr(kind, "fields", {}).items():
            if route and is_plain(field):
                continue
            target, owner = get_named_type(field.type), f"{kind.name}.{name}"
            selection = "" if is_leaf_type(target) else f"{{ {plain_fields(target, depth=1)} }}"
            bases, extras = choices(owner, field.args, is_required_argument)
            calls, working = list(bases), []
            # An optional argument may be what makes a call work, so the first is tried with every combination.
            leading = [extra for extra in extras if extra.keys() == extras[0].keys()]
            calls += [{**base, **extra} for base, extra in islice(product(bases, leading), MOST_COMBINATIONS)]
            for arguments in calls:
                step = f"{name}({written(arguments)})" if arguments else name
                query = f"{operation} {{ {' { '.join([*route, step])} {selection} {'}' * (len(route) + 1)}"
                answer = ask(query)
                yield owner, query, answer
                if found_something(answer, len(route) + 1):
                    if not working:
                        calls += [{**arguments, **extra} for extra in extras if extra not in leading]
                    working.append(step)
            if selection:
                routes = entered.setdefault(target.name, [])
                for step in working[: max(ROUTES_PER_TYPE - len(routes), 0)]:
                    routes.append(step)
                    pending.append((target, (*route, step)))
