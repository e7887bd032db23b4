import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from scoring.agreement import judge, measure, standardised_differences

MACHINE = [8.4, 2.6, 9.1, 13.5, 14.2, 7.7, 11.0, 5.2, 12.5, 10.3, 6.8, 3.9]
HUMAN = [9, 2, 9, 14, 15, 9, 10, 7, 11, 12, 5, 4]
HUMAN2 = [8, None, 10, 12, None, 9, None, 5, 12, None, 6, None]
FROM_RSMTOOL_12 = {
    "qwk": 0.9505081658421478,
    "pearson": 0.9524881194488871,
    "smd": -0.0382781861673263,
    "rmse": 1.1525334413080313,
    "exact": 25.0,
    "adjacent": 75.0,
    "prmse": 0.9748335587661444,
    "human_qwk": 0.8727272727272727,
    "human_pearson": 0.8788497038045269,
    "human_smd": -0.10223972648864918,
    "human_exact": 14.285714285714285,
    "human_adjacent": 71.42857142857143,
    "qwk_degradation": 0.07778089311487513,
    "pearson_degradation": 0.07363841564436024,
}


def simulated(n, noise, shift=0, seed=0):
    random = np.random.default_rng(seed)
    human = random.normal(70, 10, n)
    return human + shift + random.normal(0, noise, n), human


def test_values_match_rsmtool():
    agreement = measure(MACHINE, HUMAN, HUMAN2)
    assert {name: agreement[name].value for name in FROM_RSMTOOL_12} == pytest.approx(FROM_RSMTOOL_12)
    subgroup = measure(MACHINE[:6], HUMAN[:6], differences=standardised_differences(MACHINE, HUMAN)[:6])
    assert subgroup["dsm"].value == pytest.approx(-0.06174518094326292)


def test_qwk_counts_the_marks_that_nobody_gave():
    human, machine = [2, 8, 9, 14, 15, 9], [8, 2, 9, 15, 14, 8]
    expected = cohen_kappa_score(human, machine, weights="quadratic", labels=range(16))
    assert measure(machine, human)["qwk"].value == pytest.approx(expected)


def test_agreement_within_a_tenth_of_the_scale_includes_the_bound():
    assert measure([70.1, 50], [60.1, 61], scale=100)["close"].value == 50


def test_order_changes_neither_values_nor_intervals():
    assert measure(MACHINE[::-1], HUMAN[::-1], HUMAN2[::-1]) == measure(MACHINE, HUMAN, HUMAN2)


@pytest.mark.parametrize(
    ("machine", "human", "defined"),
    [([], [], set()), ([3], [4], {"qwk", "mae"}), ([0.1] * 40, [0.1] * 40, {"mae"}), ([1, 2], [3, 3], {"qwk", "mae"})],
)
def test_what_the_marks_do_not_define_is_none(machine, human, defined):
    agreement = measure(machine, human)
    assert {name for name in ("qwk", "pearson", "mae", "smd", "prmse") if agreement[name].value is not None} == defined
    assert judge(agreement).outcome == "insufficient"


def test_a_missing_first_mark_is_an_error():
    with pytest.raises(ValueError, match="finite"):
        measure([1, 2], [1, None])


def test_intervals_cover_the_truth_about_95_times_in_100():
    truth = 200 / (200 + 6**2)
    intervals = [measure(*simulated(80, 6, seed=seed))["qwk"].interval for seed in range(100)]
    assert 88 <= sum(low <= truth <= high for low, high in intervals) <= 99


@pytest.mark.parametrize(
    ("n", "noise", "shift", "outcome"),
    [
        (300, 4, 0, "meets"),
        (300, 20, 0, "fails"),
        (300, 4, 4, "fails"),
        (40, 8, 0, "insufficient"),
        (29, 0.1, 0, "insufficient"),
    ],
)
def test_the_verdict_rests_on_the_whole_interval(n, noise, shift, outcome):
    assert judge(measure(*simulated(n, noise, shift))).outcome == outcome


def test_a_machine_far_behind_a_second_marker_fails():
    machine, human = simulated(600, 7)
    assert judge(measure(machine, human)).outcome == "meets"
    assert judge(measure(machine, human, human)).outcome == "fails"
