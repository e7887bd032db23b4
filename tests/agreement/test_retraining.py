import sys
from types import SimpleNamespace

import pytest
from django.urls import reverse

import scoring
from grading.evidence import networks, trials
from grading.evidence.pairs import pairs_of
from grading.models import Assignment, CheckMark, FinalMark, MachineMark, Network, ScriptAnalysis
from grading.services.release import release_class
from grading.services.scripts import add_script
from scoring import marking
from tests.grading.school import FAULTY, GOOD, SOURCE, fake_mark, fake_mark_class, set_work, work


@pytest.fixture(autouse=True)
def training(fake_models, monkeypatch):
    """A network here is a number of points to take off: seven for each time that one was trained."""
    calls = []

    def retrain(classes, output):
        calls.append(classes)
        output.write_text(str(7 * len(calls)))

    def mark_class(analyses, manual, scale, network=None):
        shift = -float(network.read_text()) if network else 0
        marks = {pk: fake_mark(analysis, scale, shift) for pk, analysis in analyses.items()}
        return fake_mark_class(analyses, manual, scale).model_copy(update={"marks": marks})

    trainer = SimpleNamespace(retrain=retrain, calls=calls)
    monkeypatch.setitem(sys.modules, "scoring.retraining", trainer)
    monkeypatch.setattr(scoring, "retraining", trainer, raising=False)
    monkeypatch.setattr(marking, "mark_class", mark_class)
    return trainer


def marked_class(school, source):
    """Six scripts, of which five have a manual mark seven points below the machine's."""
    assignment = set_work(school.course, source=source)
    for n in range(6):
        script = add_script(assignment, school.course.students.create(name="N"), [GOOD, FAULTY][n % 2])
        if n:
            CheckMark.objects.create(
                script=script, mark=[83, 63][n % 2], scale=100, blind=True, imported_by=school.admin
            )
    work()
    return assignment


def retrained():
    network = networks.start()
    work("models")
    return Network.objects.get(pk=network.pk)


def marks(assignment):
    return set(MachineMark.objects.filter(script__assignment=assignment).values_list("mark", flat=True))


def test_it_trains_on_the_model_queue_and_is_compared_on_held_out_assignments(school, visit, training):
    old, new = marked_class(school, SOURCE), marked_class(school, "另一篇文章。")
    ScriptAnalysis.objects.filter(script__assignment=old).update(signature="older", data="unreadable")
    client = visit(school.admin)
    address = client.post(reverse("networks"), {"action": "retrain"}).url
    assert "being trained already" in client.post(reverse("networks"), {"action": "retrain"}, follow=True).text
    work()
    assert not training.calls
    work("models")
    [[(analyses, manual, scale)]] = training.calls
    assert set(analyses) == {str(script.pk) for script in old.scripts.all()} and (len(manual), scale) == (5, 100)
    page = client.get(address)
    assert page.context["trial"]["classes"] == [[f"Translation I: {new}", 5, "1.00", "1.00", "7.00", "0.00"]]
    assert "no better" in page.text
    assert marks(old) == marks(new) == {70, 90}


def test_activation_and_roll_back_move_only_marks_that_are_not_released(school, visit):
    released, unreleased = marked_class(school, SOURCE), marked_class(school, "另一篇文章。")
    release_class(released, school.owner)
    finals = list(FinalMark.objects.values())
    first, second = retrained(), retrained()

    def act(network, action):
        address = reverse("network", args=[network.pk]) if network else reverse("networks")
        visit(school.admin).post(address, {"action": action})
        work()
        assert marks(released) == {70, 90} and list(FinalMark.objects.values()) == finals
        return max(marks(unreleased))

    steps = [
        (first, "activate"),
        (second, "activate"),
        (second, "roll_back"),
        (second, "roll_back"),
        (first, "roll_back"),
    ]
    assert [act(*step) for step in steps] == [83, 76, 83, 83, 90]
    assert [act(second, "activate"), act(None, "shipped")] == [76, 90]


def test_marks_that_trained_a_network_stop_counting_once_it_is_used(school):
    marked_class(school, SOURCE), marked_class(school, "另一篇文章。")
    network = retrained()
    assert {pair.left_out for pair in pairs_of(Assignment.objects.all())} == {""}
    networks.activate(network)
    assert [pair.left_out for pair in pairs_of(Assignment.objects.all())] == ["training"] * 5 + [""] * 5


def test_no_passage_is_on_both_sides_and_none_known_to_the_rival_is_held_out(school):
    first, second, copy = (marked_class(school, source) for source in (SOURCE, "另一篇文章。", SOURCE))

    def sides(known):
        return [[each.assignment for each in side] for side in trials.split(trials.marked_classes(), known)]

    assert sides(set()) == [[first, copy], [second]]
    assert sides({second.scripts.last().pk}) == [[second], [first, copy]]


def test_too_few_marks_are_explained_and_nothing_can_be_activated(school, visit, training):
    marked_class(school, SOURCE)
    network, client = retrained(), visit(school.admin)
    assert "two different passages" in client.get(reverse("network", args=[network.pk])).text
    client.post(reverse("network", args=[network.pk]), {"action": "activate"})
    assert networks.active_network() is None

    def refuse(classes, output):
        raise ValueError("Only 5 marks.")

    training.retrain = refuse
    marked_class(school, "另一篇文章。")
    network = retrained()
    assert (network.refusal, network.job.state) == ("Only 5 marks.", "done")
