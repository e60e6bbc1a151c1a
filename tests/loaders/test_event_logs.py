"""What the XES standard allows, in invented logs."""

import pytest

from kinpath.loaders.xes import read_event_log
from kinpath.settings import Settings


def event(name, time, stage="complete", instance=None, key="concept:name"):
    given = {key: name, "time:timestamp": f"2020-01-01T{time}Z", "lifecycle:transition": stage}
    given |= {"concept:instance": instance} if instance else {}
    return "<event>" + "".join(f'<string key="{key}" value="{text}"/>' for key, text in given.items()) + "</event>"


def trace(*events, name="t"):
    return f'<trace><string key="concept:name" value="{name}"/>{"".join(events)}</trace>'


@pytest.fixture
def read(tmp_path):
    def steps_of(*parts):
        (path := tmp_path / "log.xes").write_text(f"<log>{''.join(parts)}</log>")
        return read_event_log(path, Settings()).steps

    return steps_of


def minutes(files):
    return [(start[14:16], end and end[14:16]) for start, end in files.steps.select("start", "end").rows()]


def test_an_aborted_step_is_not_ended_by_the_next_attempt(read):
    stages = ["schedule", "start", "ate_abort", "start", "suspend", "resume", "COMPLETE", "pi_abort", "start"]
    files = read(trace(*(event("scan", f"10:0{at}:00", stage) for at, stage in enumerate(stages))))
    assert minutes(files) == [("01", "02"), ("03", "06"), ("08", None)]
    assert files.notes[0].startswith("4 events")


def test_overlapping_steps_are_paired_by_instance(read):
    events = [("start", "a"), ("start", "b"), ("complete", "b"), ("complete", "a")]
    files = read(trace(*(event("scan", f"10:0{at}:00", *it) for at, it in enumerate(events))))
    assert minutes(files) == [("00", "03"), ("01", "02")]


def test_a_transition_outside_the_standard_is_a_step(read):
    files = read(trace(event("Accepted", "10:00:00", "In Progress"), event("Queued", "10:01:00", "unknown")))
    assert files.steps["action"].to_list() == ["Accepted", "Queued"]
    assert "In Progress" in files.steps["cells"][0]


def test_fractions_of_a_second_order_events(read):
    assert minutes(read(trace(event("a", "10:00:00.900"), event("a", "10:00:00.100", "start")))) == [("00", "00")]


def test_traces_of_one_name_stay_apart(read):
    files = read(*(trace(event("scan", "10:00:00"), name=name) for name in ("t", "t (2)", "t")))
    assert files.steps["record"].to_list() == ["t", "t (2)", "t (3)"]
    assert "name of an earlier one" in files.notes[0]


@pytest.mark.parametrize("keys", ["Task name", "'Task name' lifecycle:transition"])
def test_the_classifier_names_an_event_that_has_no_name(read, keys):
    files = read(f'<classifier name="c" keys="{keys}"/>', trace(event("scan", "10:00:00", key="Task name")))
    assert files.steps["action"].to_list() == ["scan"]


def test_what_is_not_read_is_counted(read):
    listed = '<list key="drugs"><values><string key="concept:name" value="aspirin"/></values></list>'
    files = read(trace(listed, event("scan", "10:00:00")), event("loose", "10:00:00"))
    assert files.steps.select("record", "action").rows() == [("t", "scan")]
    assert [note.split(",")[0] for note in files.notes] == [
        "1 attributes are lists or containers",
        "1 events belong to no trace",
    ]
