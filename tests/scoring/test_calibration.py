import numpy as np
import pytest

from scoring import calibration


def errors(slope, noise, count, seed):
    """The calibrated marks' errors on 40 other scripts, those of the teacher's mean, and the intervals' margins."""
    rng = np.random.default_rng(seed)
    machine = rng.normal(80, 5, 40 + count)
    manual = 65 + slope * (machine - 80) + rng.normal(0, noise, len(machine))
    fitted = calibration.fit(list(machine[:count]), list(manual[:count]))
    marks, margins = (
        np.array([each(fitted, mark) for mark in machine[count:]]) for each in (calibration.apply, calibration.margin)
    )
    return np.abs(marks - manual[count:]), np.abs(manual[:count].mean() - manual[count:]), margins


@pytest.mark.parametrize("count", [2, 3, 10])
def test_a_few_marks_do_better_than_their_mean(count):
    ours, mean, _ = np.mean([errors(1.3, 4, count, seed) for seed in range(100)], axis=(0, 2))
    assert ours < 0.75 * mean


@pytest.mark.parametrize("slope", [0, -1])
def test_marks_that_disagree_with_the_network_do_about_as_well_as_their_mean(slope):
    ours, mean, _ = np.mean([errors(slope, 4, 10, seed) for seed in range(100)], axis=(0, 2))
    assert ours < 1.08 * mean


@pytest.mark.parametrize("noise", [3, 5, 9])
def test_intervals_cover_about_nine_marks_in_ten(noise):
    missed, _, margins = np.transpose([errors(1, noise, 10, seed) for seed in range(200)], (1, 0, 2))
    assert 0.85 < (missed <= margins).mean() < 0.95


def test_one_mistyped_mark_hardly_moves_the_rest():
    machine = list(range(70, 90, 2))
    sound = calibration.fit(machine, machine)
    mistyped = calibration.fit(machine, [*machine[:-1], 8.8])
    assert abs(calibration.apply(mistyped, 80) - calibration.apply(sound, 80)) < 2


def test_the_same_mark_for_all_gives_about_that_mark():
    fitted = calibration.fit(list(range(60, 90, 3)), [75] * 10)
    assert [calibration.apply(fitted, mark) for mark in (62, 85)] == pytest.approx([75, 75], abs=1)


def test_a_lenient_teacher_does_not_lift_work_far_weaker_than_any_they_marked():
    assert calibration.apply(calibration.fit([80, 85, 90], [95, 95, 96]), 10) < 15


def test_the_suggested_scripts_span_the_class_and_complete_those_marked():
    marks = {f"s{index:02}": float(index) for index in range(50)}
    suggested = calibration.suggest(marks, [])
    assert [marks[id_] for id_ in suggested] == list(range(2, 50, 5))
    assert calibration.suggest(marks, suggested[:4]) == suggested[4:]
