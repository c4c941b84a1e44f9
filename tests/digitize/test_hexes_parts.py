"""The arithmetic under the hex reader, against slow and obvious ways of doing the same."""

import numpy as np
import pytest

from mapkit.digitize.hexes.codebook import CODEWORDS, learn_codebook, nearest
from mapkit.digitize.hexes.light import light_gains
from mapkit.digitize.hexes.ridge import LeaveOneOutRidge
from mapkit.digitize.learning.questions import choose_questions
from support.drawn import TERRAIN_COLORS, draw_map


def test_the_nearest_word_is_found_across_all_of_colour_space():
    rng = np.random.default_rng(0)
    points, words = (rng.integers(-100, 100, (count, 3)).astype(np.float32) for count in (5000, CODEWORDS))
    assert np.array_equal(nearest(points, words), ((points[:, None] - words) ** 2).sum(axis=2).argmin(axis=1))


def test_a_scarce_ink_gets_a_word():
    points = np.random.default_rng(0).normal(0, 12, (100_000, 3)).astype(np.float32)
    points[:30] = (70, -40, 0)
    assert np.linalg.norm(learn_codebook(points) - points[0], axis=1).min() < 5


def test_ridge_regression_predicts_each_hex_as_if_it_had_been_left_out():
    rng = np.random.default_rng(0)
    looks, targets, weights = rng.normal(size=(30, 4)), rng.random(30), rng.random(30)
    weights /= weights.sum()
    read = LeaveOneOutRidge(looks, weights, ridge=0.1).predict(targets)
    design = np.column_stack([looks, np.ones(30)])
    for place in range(30):
        others = design.T * weights * (np.arange(30) != place)
        slopes = np.linalg.solve(others @ design + np.diag([0.1] * 4 + [0]), others @ targets)
        assert read[place] == pytest.approx(design[place] @ slopes, abs=1e-4)


def test_a_shadow_is_taken_out_and_the_terrain_left_in():
    drawn = draw_map()
    lattice = drawn.lattice()
    printed = np.array([TERRAIN_COLORS[drawn.terrain[name]] for name in drawn.centers])
    light = 1 - 0.4 * (lattice.centers[:, :1] / drawn.image.width) ** 2
    assert np.allclose(light_gains(printed.astype(np.uint8), lattice), 1, atol=0.01)
    evened = light * light_gains((printed * light).astype(np.uint8), lattice)
    assert evened.max() / evened.min() < 1.05


def test_questions_differ_from_each_other():
    looks = np.array([[0.0]] * 6 + [[10.0]] * 3 + [[20.0]] * 5)
    confidence = np.array([0.5] * 6 + [0.6] * 3 + [0.99] * 5)
    questions = choose_questions(confidence, looks, teaching=0.9)
    assert [looks[question.place, 0] for question in questions[:2]] == [0, 10]
    assert questions[0].worth == pytest.approx(0.5 + 5 * 0.9 * 0.5)
    assert all(question.place < 9 for question in questions)
