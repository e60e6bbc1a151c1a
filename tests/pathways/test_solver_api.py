"""Alternatives, the trade-off, the greedy rule, and what the caller is told when something is wrong."""

import math
import pickle

import numpy as np
import pytest

import kinpath
from kinpath import Constraints, Limit, NoPathway, OutOfTime, Settings, solve_pathway
from kinpath.errors import BadInput, OverLimit
from kinpath.queries.pathways.solver import alternatives, trade_off
from tests.pathways import checker
from tests.pathways.test_solver_optima import random_case

SMALL = {
    "relevance": [0.9, 0.5, 0.4],
    "cost": [10, 20, 30],
    "distance": [[0, 1, 2], [3, 0, 1], [4, 5, 0]],
    "budget": 60,
    "max_distance": 10,
}


def test_plain_lists_give_plain_picklable_values():
    solution = kinpath.solve_pathway(**SMALL)
    assert (solution.steps, solution.cost, solution.distance, solution.optimal) == ((0, 1, 2), 60, 2, True)
    assert {type(value) for value in (*solution.steps, *vars(solution).values())} == {int, float, bool, tuple}
    assert pickle.loads(pickle.dumps(solution)) == solution


def test_a_round_trip_lists_its_start_once_and_pays_for_the_way_back():
    solution = solve_pathway(**SMALL, start=1, end=1)
    assert (solution.steps, solution.distance) == ((1, 2, 0), 6)
    assert solve_pathway(**SMALL | {"max_distance": 0}, start=1, end=1).steps == (1,)


@pytest.mark.parametrize("method", ["auto", "exact", "greedy"])
def test_decimal_sums_fit_but_a_hair_more_does_not(method):
    case = {"relevance": [1, 1], "distance": np.zeros((2, 2)), "budget": 0.3, "max_distance": 0, "method": method}
    assert len(solve_pathway(**case, cost=[0.1, 0.2]).steps) == 2
    assert len(solve_pathway(**case, cost=[0.1, 0.2 + 1e-9]).steps) == 1


@pytest.mark.parametrize("method", ["auto", "exact", "greedy"])
def test_actions_of_no_relevance_are_not_padding(method):
    assert solve_pathway(**SMALL | {"relevance": [0, 1, 0]}, method=method).steps == (1,)


def test_greedy_starts_with_the_most_relevant_and_then_goes_by_relevance_per_distance():
    distance = np.array([[0, 4, 1, 9], [9, 0, 9, 9], [9, 1, 0, 2], [9, 9, 9, 0]])
    case = {"relevance": [9, 8, 3, 7], "cost": [1] * 4, "distance": distance, "budget": 4, "method": "greedy"}
    assert solve_pathway(**case, max_distance=11).steps == (0, 2, 1, 3)
    assert set(solve_pathway(**case, max_distance=10).steps) == {0, 2, 1}


def test_each_alternative_is_the_best_that_differs_from_the_earlier_ones():
    compared = 0
    for seed in range(120):
        case = random_case(seed, size=7) | {"start": None, "end": None, "constraints": None}
        case["relevance"] += 0.01
        if not (choices := [set(choice) for choice in checker.valid_choices(**case)]):
            continue
        for solution in (found := alternatives(**case, count=3, overlap=0.5)):
            checker.check(solution, **case)
            assert set(solution.steps) in choices and solution.optimal
            assert solution.relevance == pytest.approx(case["relevance"][list(choices[0])].sum())
            taken = set(solution.steps)
            choices = [other for other in choices if 2 * len(other & taken) <= min(len(other), len(taken))]
            compared += 1
        assert len(found) == 3 or not choices
    assert compared > 250


def test_forced_actions_do_not_count_as_shared():
    found = alternatives([1, 1, 3, 2], [1] * 4, np.ones((4, 4)), budget=3, max_distance=9, start=0, end=1, count=5)
    assert [solution.steps for solution in found] == [(0, 2, 1), (0, 3, 1)]


def test_essential_steps_do_not_count_as_shared():
    case = {"relevance": [9, 8, 7, 3, 2], "cost": [1] * 5, "distance": np.ones((5, 5)), "budget": 4, "max_distance": 9}
    assert [sum(it.steps) for it in alternatives(**case, count=2)] == [0 + 1 + 2 + 3, 0 + 4]
    assert [set(it.steps) for it in alternatives(**case, essential=7)] == [{0, 1, 2, 3}, {0, 1, 2, 4}]


def test_the_trade_off_gives_each_budget_its_optimum_in_the_order_asked():
    budgets = [2, 0, math.inf, 0.5, 1, 2]
    for seed in range(40):
        case = random_case(seed)
        del case["budget"]
        for budget, solution in zip(budgets, trade_off(**case, budgets=budgets), strict=True):
            assert (solution and solution.relevance) == pytest.approx(checker.optimum(**case, budget=budget))
            if solution:
                checker.check(solution, **case, budget=budget)


def test_a_budget_below_every_cost_says_so():
    with pytest.raises(NoPathway, match=r"a budget of 5.*cheapest action costs 10") as caught:
        solve_pathway(**SMALL | {"budget": 5})
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (copy.code, copy.conflicts, str(copy)) == ("NO_PATHWAY", ("budget",), str(caught.value))


def test_a_conflict_names_the_actions_and_whose_limit_it_is():
    places = Limit("places", [1, 0, 1], at_most=1, owner="provider")
    labels = ["Literacy", "Driving", "Welding"]
    constraints = Constraints(required=[1, 2], prerequisites=[(0, 2)], limits=[places], labels=labels)
    with pytest.raises(NoPathway, match="Welding only after Literacy; and the provider's limit on places") as caught:
        solve_pathway(**SMALL, constraints=constraints)
    assert caught.value.conflicts == ("required: Welding", "prerequisite: Literacy before Welding", "places (provider)")


def test_no_actions_and_no_way_in_are_explained():
    with pytest.raises(NoPathway, match="no actions"):
        solve_pathway([], [], [], budget=1, max_distance=1)
    with pytest.raises(NoPathway, match="entry"):
        solve_pathway(**SMALL, constraints=Constraints(entry=[math.inf] * 3))


def test_running_out_of_time_is_not_called_impossible():
    distance = np.random.default_rng(0).random((60, 60))
    constraints = Constraints(required=range(60))
    with pytest.raises(OutOfTime, match="one may exist"):
        solve_pathway([1] * 60, [1] * 60, distance, budget=60, max_distance=1.5, constraints=constraints, time_limit=0)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"relevance": [1, math.nan, 1]}, r"relevance\[1\] is nan"),
        ({"relevance": [[1, 1, 1]]}, "relevance must have one number for each action"),
        ({"relevance": ["a", "b", "c"]}, "relevance must hold only numbers"),
        ({"cost": [1, 2]}, r"shape \(3,\), not \(2,\)"),
        ({"cost": [1, -2, 1]}, r"cost\[1\] is -2"),
        ({"cost": [1, 2, math.inf]}, r"cost\[2\] is inf"),
        ({"distance": [[0, 1, 1], [1, 0, -1], [1, 1, 0]]}, r"distance\[1, 2\] is -1"),
        ({"distance": [[0, 1, 1], [1, 0], [1, 1, 0]]}, "rows of one length"),
        ({"budget": -1}, "budget must be a number of 0 or more"),
        ({"max_distance": math.nan}, "max_distance must be"),
        ({"time_limit": "soon"}, "time_limit must be"),
        ({"start": 3}, "from 0 to 2, not 3"),
        ({"end": -1}, "from 0 to 2, not -1"),
        ({"method": "gready"}, "Did you mean 'greedy'"),
        ({"constraints": {"required": [1]}}, "must be a Constraints"),
        ({"constraints": Constraints(required=[1.5])}, "required must name an action"),
        ({"constraints": Constraints(order=[(1, 1)])}, "two different actions"),
        ({"constraints": Constraints(labels=["a"])}, "one text for each"),
        ({"constraints": Constraints(limits=[Limit("fees", [1, 1], at_most=1)])}, "'fees': amounts"),
        ({"constraints": Constraints(limits=[Limit("fees", [1, 1, 1], owner="state")])}, "no owner 'state'"),
    ],
)
def test_bad_input_is_named(change, message):
    with pytest.raises(BadInput, match=message):
        solve_pathway(**SMALL | change)


def test_limits_are_settings():
    with pytest.raises(OverLimit, match="KINPATH_MAX_SOLVER_ACTIONS"):
        solve_pathway(**SMALL, settings=Settings(max_solver_actions=2))
    with pytest.raises(OverLimit, match="KINPATH_MAX_EXACT_ACTIONS"):
        solve_pathway(**SMALL, method="exact", settings=Settings(max_exact_actions=2))
    with pytest.raises(OverLimit, match="KINPATH_MAX_SOLVER_PATHWAYS"):
        alternatives(**SMALL, count=101)
