"""Proofs on instances too large for brute force, and each search alone, since together they could hide a fault."""

import math
import subprocess
import sys
import time
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest

from benchmarks.oplib import read_instance
from benchmarks.solver import draw
from kinpath import Constraints, Limit, NoPathway, Settings, solve_pathway
from kinpath.queries.pathways.solver import warm_up
from kinpath.queries.pathways.solver.arrays import steps_of
from kinpath.queries.pathways.solver.auto import Searches
from kinpath.queries.pathways.solver.problem import formulate
from kinpath.queries.pathways.solver.request import read_request
from tests.pathways import checker
from tests.pathways.test_solver_optima import random_case
from tests.support import ROOT


def searches_for(case):
    request = read_request(**{"start": None, "end": None, "constraints": None} | case, settings=Settings())
    problem = formulate(request, request.rules)
    return Searches(problem) if problem.allowed.any() else None


def best_by(name, case, turns=100_000):
    if (searches := searches_for(case)) is None:
        return None
    for _ in islice(getattr(searches, name).run(), turns):
        pass
    if not (steps := steps_of(searches.best)):
        return None
    assert not checker.faults(steps, **case)
    return sum(case["relevance"][step] for step in steps)


@pytest.mark.parametrize("name", ["sets", "paths"])
def test_each_exact_search_alone_agrees_with_brute_force(name):
    for seed in range(1000, 1500):
        case = random_case(seed)
        assert best_by(name, case) == pytest.approx(checker.optimum(**case), abs=1e-9), seed


def test_the_two_exact_searches_agree_on_larger_instances():
    for seed in range(150):
        case = random_case(seed, size=13)
        assert best_by("sets", case) == pytest.approx(best_by("paths", case), abs=1e-9), seed


def test_local_search_alone_keeps_every_rule_and_nearly_always_finds_the_optimum():
    cases = [random_case(seed, size=7) for seed in range(150)]
    pairs = [(best_by("local", case, turns=12), checker.optimum(**case)) for case in cases]
    assert sum(found == pytest.approx(best) for found, best in pairs) >= 0.95 * len(cases)


@pytest.mark.parametrize("seed", range(8))
def test_optima_equal_those_of_highs(seed):
    case = draw(22, seed, budget=500, max_distance=(3, 5, 7, math.inf)[seed % 4])
    if seed >= 4:
        fees = Limit("fees", np.random.default_rng(seed).integers(0, 9, 22), at_most=24)
        pairs = {"prerequisites": [(1, 2), (3, 4), (2, 5)], "order": [(6, 7), (8, 0)]}
        case["constraints"] = Constraints(required=[0], entry=case["distance"][9], limits=[fees], **pairs)
    ours, highs = solve_pathway(**case), solve_pathway(**case, method="exact", time_limit=30)
    checker.check(ours, **case)
    checker.check(highs, **case)
    assert ours.optimal and highs.optimal
    assert ours.relevance == pytest.approx(highs.relevance, abs=1e-9)


def test_a_finished_search_always_gives_the_same_pathway():
    case = draw(100, 0)
    solutions = {solve_pathway(**case) for _ in range(3)}
    assert len(solutions) == 1 and solutions.pop().optimal


@pytest.mark.parametrize("factor", [1e-9, 1e9])
def test_units_do_not_matter(factor):
    case = draw(40, 1)
    scaled = solve_pathway(**{name: value * factor for name, value in case.items()})
    assert scaled.optimal and scaled.steps == solve_pathway(**case).steps


def test_a_search_cut_short_is_valid_bounded_and_no_worse_than_greedy(monkeypatch):
    case = draw(900, 0, budget=300, max_distance=3)
    best, greedy = solve_pathway(**case, time_limit=30), solve_pathway(**case, method="greedy")
    assert best.optimal
    for turns in (0, 3, 10, 30):
        ticks = iter(range(10**9))
        monkeypatch.setattr(time, "monotonic", ticks.__next__)
        solution = solve_pathway(**case, time_limit=turns)
        checker.check(solution, **case)
        assert greedy.relevance <= solution.relevance <= best.relevance + 1e-9 <= solution.bound + 2e-9
        assert turns or not solution.optimal


def test_long_pathways_keep_their_prerequisites_and_order():
    case = draw(120, 2, budget=4000, max_distance=40)
    pairs = [(action, action + 1) for action in range(0, 118, 3)]
    rules = Constraints(prerequisites=pairs, order=[(b, a + 2) for a, b in pairs], required=[4, 50])
    for constraints in (rules, replace(rules, preference=np.random.default_rng(0).random((120, 120)))):
        solution = solve_pathway(**case, start=11, end=20, constraints=constraints, time_limit=0.3)
        checker.check(solution, **case, start=11, end=20, constraints=constraints)
        assert len(solution.steps) > 25


def test_an_impossible_demand_among_many_actions_is_proved_so():
    case = draw(200, 0)
    case["distance"][:, 7] = case["distance"][7] = 6
    with pytest.raises(NoPathway) as caught:
        solve_pathway(**case, constraints=Constraints(required=[3, 7], max_steps=9))
    assert set(caught.value.conflicts) == {"max_distance", "required: action 3", "required: action 7"}


@pytest.mark.parametrize(("name", "optimum"), [("att48-gen2-50", 1717), ("st70-gen1-50", 43)])
def test_local_search_reaches_published_optima(shared_data, name, optimum):
    case = read_instance(shared_data / "oplib" / f"{name}.oplib")
    assert best_by("local", case, turns=100) == optimum
    assert solve_pathway(**case, time_limit=0.2).bound >= optimum


def test_with_no_relevance_at_stake_the_first_pathway_ends_the_search(shared_data):
    case = read_instance(shared_data / "oplib" / "st70-gen1-50.oplib")
    case["relevance"] = 0 * case["relevance"]
    assert solve_pathway(**case, time_limit=0).optimal


def test_warming_up_leaves_nothing_to_compile_inside_a_time_limit():
    script = """
import itertools, time
import numpy as np
from numba.core.dispatcher import Dispatcher
from benchmarks.solver import draw
from kinpath.queries.pathways import solver

solver.warm_up()
Dispatcher.compile, time.monotonic = None, itertools.count(step=0.1).__next__
case = draw(900, 0, budget=300, max_distance=3)
case["distance"] = case["distance"].astype(np.float32).T
rules = solver.Constraints(required=[1], prerequisites=[(2, 3)], preference=case["distance"])
print(len(solver.alternatives(**case, constraints=rules, time_limit=30)) > 0)
"""
    warm_up()
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, cwd=ROOT)
    assert run.stdout == "True\n", run.stderr
