"""Fitting the network to a school's own marks."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from scoring import classmates, marking, storage
from scoring import network as bp
from scoring.records import Analysis, Route
from scoring.training import networks
from scoring.training.networks import Marked

FEWEST = 20
PRIOR_SCRIPTS = 8.0
"""How firmly the shipped weights are held: the pull towards them is this much over the number of scripts."""

MarkedClass = tuple[Mapping[str, Analysis], Mapping[str, float], float]
"""Analyses and manual marks by script, and the marks' scale."""


def retrain(classes: Sequence[MarkedClass], output: Path) -> None:
    """Write a network that starts from the shipped one, and leaves it as far as the marks give cause to."""
    trained = bp.from_bytes(storage.find(marking.NETWORK_FILE).read_bytes())
    changed = False
    for route, start in list(trained.items()):
        groups = [group for each in classes if (group := list(_scripts(each, route, trained)))]
        if (count := sum(map(len, groups))) >= FEWEST:
            trained[route], changed = networks.train(groups, start, route, decay=PRIOR_SCRIPTS / count), True
    if not changed:
        raise ValueError(f"At least {FEWEST} translations with manual marks are needed.")
    output.write_bytes(bp.to_bytes(trained))


def _scripts(marked: MarkedClass, route: Route, trained: bp.Networks) -> Iterator[Marked]:
    """Each script's links on this route, with the penalty that they must bear for its mark to be the teacher's."""
    analyses, manual, scale = marked
    scripts = {id_: classmates.renderings(analysis) for id_, analysis in analyses.items()}
    agreement = classmates.Agreement(classmates.profile(scripts))
    for id_ in sorted(manual.keys() & analyses.keys()):
        links, rows = analyses[id_].links, marking.features(analyses[id_], scripts[id_], agreement, 1)
        if not (places := [place for place in rows if links[place].route == route]):
            continue
        features, worths = [rows[place] for place in places], [links[place].worth for place in places]
        overrated = marking.losses(analyses[id_], rows, trained).mark - 100 * manual[id_] / scale
        whole = sum(link.worth for link in links if link.segments)
        penalty = float(trained[route](features) @ worths) + overrated / 100 * whole
        yield Marked(features, worths, max(penalty, 0), weight=sum(worths) / whole)
