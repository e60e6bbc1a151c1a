"""What `everywhere` times: each feature as a Python call, a GraphQL request and a command."""

from collections.abc import Callable
from dataclasses import dataclass

import kinpath


@dataclass(frozen=True)
class Feature:
    """Each way of asking is given one of the `inputs`, which stands for `$it` in the query and the command."""

    name: str
    inputs: str
    python: Callable[[kinpath.Workspace, str], object]
    graphql: str
    command: str | None


FEATURES = (
    Feature(
        "More like this, with field scores",
        "photographs",
        lambda workspace, id: [match.fields for match in workspace.similar("photographs", to=id)],
        '{ similar(collection: "photographs", to: "$it") { nodes { score fields { contribution } } } }',
        "similar photographs $it",
    ),
    Feature(
        "The same, varied, with reasons",
        "photographs",
        lambda workspace, id: [
            field.reason
            for match in workspace.similar("photographs", to=id, vary_by="street")
            for field in match.fields
        ],
        '{ similar(collection: "photographs", to: "$it", varyBy: "street") { nodes { fields { reason { text } } } } }',
        "similar photographs $it --vary-by street --why",
    ),
    Feature(
        "Search records",
        "words",
        lambda workspace, word: workspace.records("photographs", search=word),
        '{ collection(id: "photographs") { records(search: "$it") { nodes { title } } } }',
        "records photographs $it",
    ),
    Feature(
        "Count by keyword",
        "words",
        lambda workspace, _: workspace.facet("photographs", "keywords"),
        '{ collection(id: "photographs") { facet(field: "keywords") { values { label count } } } }',
        "facet photographs keywords",
    ),
    Feature(
        "People like me",
        "learners",
        lambda workspace, id: workspace.people_like_me("learners", to=id),
        '{ peopleLikeMe(collection: "learners", to: "$it") { nodes { score } } }',
        "like-me learners $it",
    ),
    Feature(
        "What next",
        "learners",
        lambda workspace, id: workspace.what_next("learners", to=id),
        '{ whatNext(collection: "learners", to: "$it") { people } }',
        "like-me learners $it --next",
    ),
    Feature(
        "Typical timelines",
        "learners",
        lambda workspace, _: workspace.typical_timelines("learners"),
        '{ typicalTimelines(collection: "learners") { size } }',
        "typical learners",
    ),
    Feature(
        "Three pathways",
        "beneficiaries",
        lambda workspace, id: workspace.recommend_pathways("beneficiaries", to=id, done=[]),
        '{ recommendPathways(collection: "beneficiaries", to: "$it", done: []) { steps { action { label } } } }',
        "recommend beneficiaries $it",
    ),
    Feature(
        "The next step",
        "beneficiaries",
        lambda workspace, id: workspace.next_steps("beneficiaries", to=id),
        '{ nextSteps(collection: "beneficiaries", to: "$it") { chance } }',
        None,
    ),
    Feature(
        "Central actions",
        "beneficiaries",
        lambda workspace, _: workspace.central_actions("beneficiaries"),
        '{ collection(id: "beneficiaries") { centralActions { action { label } } } }',
        "actions beneficiaries",
    ),
    Feature(
        "Topic search",
        "words",
        lambda workspace, word: workspace.topics("teaching", search=word),
        '{ topics(collection: "teaching", search: "$it") { documents { totalCount } related { text } } }',
        "topics teaching $it",
    ),
    Feature(
        "See also",
        "teaching",
        lambda workspace, id: workspace.see_also("teaching", [id]),
        '{ seeAlso(collection: "teaching", trail: ["$it"]) { score } }',
        "see-also teaching $it",
    ),
    Feature(
        "Suggest concepts",
        "teaching",
        lambda workspace, id: workspace.suggest_concepts("teaching", id, "teaching-subjects"),
        '{ suggestConcepts(collection: "teaching", record: "$it", scheme: "teaching-subjects") { score } }',
        "suggest teaching $it teaching-subjects",
    ),
    Feature(
        "Find nodes",
        "words",
        lambda workspace, word: workspace.find_nodes(word),
        '{ findNodes(text: "$it") { label } }',
        "graph find $it",
    ),
    Feature(
        "Neighbourhood, two deep",
        "photographs",
        lambda workspace, id: workspace.neighbourhood(f"Record:photographs/{id}", depth=2, limit=200),
        '{ neighbourhood(node: "Record:photographs/$it", depth: 2) { nodes { label } } }',
        "graph around Record:photographs/$it --depth 2",
    ),
    Feature(
        "A path between records",
        "photographs",
        lambda workspace, id: workspace.path(f"Record:photographs/{id}", "Record:learners/1"),
        '{ path(from: "Record:photographs/$it", to: "Record:learners/1") { nodes { label } } }',
        "graph path Record:photographs/$it Record:learners/1",
    ),
    Feature(
        "Central concepts",
        "words",
        lambda workspace, _: workspace.centrality(within=["shic"]),
        '{ centrality(within: ["shic"]) { exact } }',
        "graph central --within shic",
    ),
    Feature(
        "Reconcile a term",
        "words",
        lambda workspace, word: workspace.reconcile("shic", [word]),
        '{ reconcile(scheme: "shic", term: "$it") { score } }',
        None,
    ),
    Feature(
        "Unmatched terms",
        "photographs",
        lambda workspace, _: workspace.unmatched_terms(),
        "{ unmatchedTerms { totalCount } }",
        "terms",
    ),
    Feature(
        "Check a scheme",
        "words",
        lambda workspace, _: workspace.check("shic"),
        '{ check(scheme: "shic") { findings { totalCount } } }',
        "check shic",
    ),
    Feature(
        "Preview moving a branch",
        "words",
        lambda workspace, _: workspace.move_concept("shic", "4.21", to="4.4", preview=True).impact,
        'mutation { moveConcept(scheme: "shic", concept: "4.21", to: "4.4", preview: true) '
        "{ impact { conceptCount } } }",
        "edit move shic 4.21 --to 4.4 --preview",
    ),
    Feature(
        "Evaluate 50 queries",
        "words",
        lambda workspace, _: workspace.evaluate("photographs", truth=kinpath.Truth(column="street", sample=50)),
        '{ evaluate(collection: "photographs", truth: {column: "street", sample: 50}) { queryCount } }',
        "evaluate ranking photographs --truth street --sample 50",
    ),
    Feature(
        "Learn weights from 50 queries",
        "words",
        lambda workspace, _: workspace.learn("photographs", truth=kinpath.Truth(column="street", sample=50)),
        'mutation { learnRanking(collection: "photographs", truth: {column: "street", sample: 50}) { verdict } }',
        "evaluate learn photographs --truth street --sample 50",
    ),
    Feature(
        "A record's history",
        "photographs",
        lambda workspace, id: workspace.history(collection="photographs", record=id),
        '{ history(collection: "photographs", record: "$it") { nodes { summary } } }',
        "history --collection photographs --record $it",
    ),
    Feature(
        "Edit a record",
        "photographs",
        lambda workspace, id: workspace.edit_record("photographs", id, {"keywords": "edited"}),
        'mutation { editRecord(collection: "photographs", id: "$it", cells: {keywords: "again"}) { revision } }',
        None,
    ),
)
