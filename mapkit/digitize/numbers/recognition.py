"""Read one line of text with the recognition model that the rapidocr package ships."""

from __future__ import annotations

import os
import string
from collections import defaultdict
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

_LINE_HEIGHT = 48  # pixels, fixed by the model
SEPARATORS = ".,-:"
_ID_CHARACTERS = frozenset(string.ascii_letters + string.digits + SEPARATORS)
_BEAM = 24  # guesses kept
_MIN_CHANCE = 0.002


Guesses = dict[str, float]  # what a line may say, and the chance of each, the likeliest first


class ModelMissingError(Exception):
    """The installed rapidocr package holds no recognition model."""


class Recognizer:
    def __init__(self, model: Path) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # lines are small, and the other readers want the cores
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(str(model), options, providers=["CPUExecutionProvider"])
        characters = self._session.get_modelmeta().custom_metadata_map["character"].split("\n")
        self._classes = [index for index, c in enumerate(characters, 1) if c in _ID_CHARACTERS]  # 0 is the blank
        self._characters = [characters[index - 1] for index in self._classes]

    def read(self, line: NDArray[np.float32]) -> Guesses:
        """Read a picture of upright text, light or dark, whose grey levels run from 0 to 1."""
        width = round(line.shape[1] * _LINE_HEIGHT / line.shape[0])
        scaled = cv2.resize(line, (width, _LINE_HEIGHT), interpolation=cv2.INTER_CUBIC).clip(0, 1) * 2 - 1
        scaled = np.pad(scaled, ((0, 0), (0, -width % 8)))
        batch = np.broadcast_to(scaled, (1, 3, *scaled.shape)).astype(np.float32)
        chances = self._session.run(None, {self._session.get_inputs()[0].name: batch})[0][0]
        return ctc_beam_search(chances[:, self._classes], self._characters)


def ctc_beam_search(chances: NDArray[np.float32], characters: list[str]) -> Guesses:
    """Beam search over steps x characters. The rest of each step's chance is a blank, as between doubled letters."""
    beams = {("", ""): 1.0}  # the text so far, and the character of the last step
    for step in chances:
        options = [(characters[i], float(step[i])) for i in np.flatnonzero(step > _MIN_CHANCE)]
        if (blank := 1 - float(step.sum())) > _MIN_CHANCE:
            options.append(("", blank))
        grown: dict[tuple[str, str], float] = defaultdict(float)
        for (text, last), chance in beams.items():
            for character, likelihood in options:
                grown[text if character == last else text + character, character] += chance * likelihood
        beams = dict(sorted(grown.items(), key=lambda beam: -beam[1])[: 2 * _BEAM])
    guesses: Guesses = defaultdict(float)
    for (text, _), chance in beams.items():
        guesses[text.strip(SEPARATORS)] += chance
    return dict(sorted(guesses.items(), key=lambda guess: -guess[1])[:_BEAM])


@cache
def recognizer() -> Recognizer:
    """The model, loaded once. rapidocr itself is never imported, which would take longer than all the reading."""
    spec = find_spec("rapidocr")
    folders = spec.submodule_search_locations if spec else None
    models = sorted(model for folder in folders or () for model in Path(folder, "models").glob("*_rec*.onnx"))
    if not models:
        raise ModelMissingError
    return Recognizer(models[0])
