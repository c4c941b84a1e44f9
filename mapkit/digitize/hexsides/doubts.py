"""How sure the verdicts are, and what to ask about them."""

from __future__ import annotations

import numpy as np

from mapkit.digitize.hexsides.layer import Learnt
from mapkit.digitize.hexsides.looks import distances
from mapkit.digitize.hexsides.strokes import REFERENCE_SIDES
from mapkit.digitize.hexsides.verdict import CANDIDATE, Known, Verdict
from mapkit.digitize.lattice import Floats, Lattice
from mapkit.digitize.learning.activations import sigmoid
from mapkit.digitize.learning.questions import choose_questions
from mapkit.digitize.reading import Question

LOOSE_END = 0.04  # the chance that a line goes on unseen where it seems to stop
NOVEL = (1.1, 2.0)  # over this range of distances, a look stops being one that the author has seen
NOVEL_REFUSED, NOVEL_ROUTE, NOVEL_BARRIER = 0.2, 0.2, 0.04  # the chance of being wrong to refuse or accept such a look
LOOK_REACH, PLACE_REACH = 2.0, 0.9  # an answer bears on looks this near, or else on hexsides this many hexes away
FEW = 0.6  # how much further from a lone example every look is held to be
MIN_WORTH = 0.1
NEGLIGIBLE = 0.03  # such small doubts, summed over a map, far overstate the errors
UNREAD = 0.3  # the chance that an unread line rather like a class is that class, before counting the examples
GAP = 4.0  # the support of a hexside that is the only gap in a line

# The chance that an example is right when it shows no line, shows an unlisted one, or alone vouches for its look.
NO_LINE, UNLISTED, ALONE = 0.4, 0.3, 0.7


def assess(learnt: Learnt, lattice: Lattice, crosses: bool) -> tuple[Floats, list[Question]]:
    """The chance that each hexside is read right, and the questions by falling worth."""
    verdicts, known = learnt.verdicts, learnt.known
    novel = np.array([_novelty(verdict, known, NOVEL_ROUTE if crosses else NOVEL_BARRIER) for verdict in verdicts])
    doubt = np.maximum([_doubt(verdict) for verdict in verdicts], novel) * ~known.given
    doubt[doubt < NEGLIGIBLE] = 0
    confidence: Floats = (1 - doubt).prod(axis=0)
    questions = choose_questions(confidence, _kinship(verdicts, novel, lattice))
    suspects = {
        question.place: question
        for index, verdict in enumerate(verdicts)
        for question in _suspects(verdict, known, index)
    }
    extra = suspects | {question.place: question for question in _unread_lines(learnt, lattice)}
    for question in extra.values():
        if not known.given[question.place]:
            confidence[question.place] = question.confidence
    questions = [*extra.values(), *(question for question in questions if question.place not in extra)]
    asked = [question for question in questions if question.worth >= MIN_WORTH]
    return confidence, sorted(asked, key=lambda question: -question.worth)


def _doubt(verdict: Verdict) -> Floats:
    doubt = sigmoid(-np.abs(verdict.odds)) * (verdict.score > 0.05)
    return np.maximum(doubt, LOOSE_END * np.clip(verdict.support / 2 - 0.5, 0, 2) * (verdict.odds < 0))


def _novelty(verdict: Verdict, known: Known, accepted: float) -> Floats:
    """Doubt about well-inked lines that look like no example. However long they are, they may be something else."""
    sides, points = verdict.looks.sides, verdict.looks.points
    nearest = distances(points, points[known.given[sides]]).min(axis=1)
    nearest *= 1 + FEW / verdict.sound.sum() ** 2
    inked = np.clip(verdict.seen[sides] / 2, 0, 1)
    doubt = np.zeros(len(verdict.odds))
    doubt[sides] = (
        np.interp(nearest, NOVEL, (0, 1)) * inked * np.where(verdict.odds[sides] > 0, accepted, NOVEL_REFUSED)
    )
    return doubt


def _kinship(verdicts: list[Verdict], novel: Floats, lattice: Lattice) -> Floats:
    """Hexsides as points that lie within 1 when an answer for one says much about the other."""
    points = np.zeros((novel.shape[1], 3 + verdicts[0].looks.points.shape[1]))
    points[:, :2] = (lattice.side_middles - lattice.centers.mean(axis=0)) / (lattice.spacing * PLACE_REACH)
    for index, verdict in enumerate(verdicts):
        looks = verdict.looks
        chosen = (novel.argmax(axis=0) == index)[looks.sides] & (novel[index, looks.sides] > 0)
        points[looks.sides[chosen], :3] = 0, 0, 3 * (index + 1)
        points[looks.sides[chosen], 3:] = (looks.points[chosen] - looks.points.mean(axis=0)) / LOOK_REACH
    return points


def _unread_lines(learnt: Learnt, lattice: Lattice) -> list[Question]:
    """For each class, a line rather like it that was read as nothing, if the map has many such."""
    taken = learnt.known.given | (lattice.sides[:, 2] < 0)
    taken |= np.max([verdict.score for verdict in learnt.verdicts], axis=0) > CANDIDATE
    questions = []
    for near_matches, found, shown in zip(learnt.near_matches, learnt.has, learnt.known.has, strict=True):
        unread = near_matches[~taken[near_matches]]
        if len(unread) > 1:
            count = len(unread) * max(1, len(taken) / REFERENCE_SIDES)
            # Were they of the class, the examples would have missed them all by chance.
            chance = float(UNREAD * (found.sum() / (found.sum() + count)) ** shown.sum())
            questions.append(Question(int(unread[0]), 1 - chance, chance * count))
    return questions


def _suspects(verdict: Verdict, known: Known, index: int) -> list[Question]:
    """Examples that look mistaken about one class."""
    has, looks = known.has[index], verdict.looks
    blank = has & (verdict.score < CANDIDATE) & (verdict.support <= -verdict.pull)
    unlisted = known.lacks[index] & (verdict.seen > 2) & (verdict.support > 0) & (looks.novelty < NOVEL[0])
    unlisted |= known.lacks[index] & (verdict.support > GAP) & (verdict.score > CANDIDATE / 2)
    suspects = [Question(int(side), NO_LINE, 1 - NO_LINE) for side in np.flatnonzero(blank)]
    suspects += [Question(int(side), UNLISTED, 1 - UNLISTED) for side in np.flatnonzero(unlisted)]
    examples = np.flatnonzero(verdict.sound[looks.sides])
    apart = distances(looks.points, looks.points[examples])
    alone = (apart[examples] < NOVEL[1]).sum(axis=1) == 1
    if 2 * alone.sum() < len(examples):
        found = verdict.odds[looks.sides] > 0
        following = np.bincount(apart[found].argmin(axis=1), minlength=len(examples))
        # A lone look that brings in more lines than all the other examples do is worth confirming.
        for which in np.flatnonzero(alone & (2 * following > found.sum())):
            suspects.append(Question(int(looks.sides[examples[which]]), ALONE, (1 - ALONE) * float(following[which])))
    return suspects
