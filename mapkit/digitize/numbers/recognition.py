"""The models that the rapidocr package ships, and reading one line of text with the recognition model."""

from __future__ import annotations

import os
import string
from collections import defaultdict
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal

import cv2
import numpy as np
from numpy.typing import NDArray

LINE_HEIGHT = 48  # pixels, fixed by the model
STEP_WIDTH = 8  # pixels of a line for each step of the output
SEPARATORS = ".,-:"
_ID_CHARACTERS = frozenset(string.ascii_letters + string.digits + SEPARATORS)
_BEAM = 24  # guesses kept
_MIN_CHANCE = 0.002


Guesses = dict[str, float]  # what a line may say, and the chance of each, the likeliest first


class ModelMissingError(Exception):
    """The installed rapidocr package lacks a model."""


class Model:
    """One of rapidocr's networks. rapidocr itself is never imported, which would take longer than reading ids."""

    def __init__(self, kind: Literal["det", "rec"]) -> None:
        spec = find_spec("rapidocr")
        folders = spec.submodule_search_locations if spec else None
        files = sorted(file for folder in folders or () for file in Path(folder, "models").glob(f"*_{kind}*.onnx"))
        if not files:
            raise ModelMissingError
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # inputs are small, and the other readers want the cores
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(str(files[0]), options, providers=["CPUExecutionProvider"])
        self.metadata: dict[str, str] = self._session.get_modelmeta().custom_metadata_map

    def run(self, picture: NDArray[np.floating[Any]]) -> NDArray[np.float32]:
        """The output for one picture of height x width x RGB, with levels from -1 to 1."""
        batch = np.ascontiguousarray(picture[None, ..., ::-1].transpose(0, 3, 1, 2), dtype=np.float32)
        output: NDArray[np.float32] = self._session.run(None, {self._session.get_inputs()[0].name: batch})[0][0]
        return output


class Recognizer:
    def __init__(self) -> None:
        self._model = Model("rec")
        self.alphabet = ["", *self._model.metadata["character"].splitlines(), " "]  # the first is the blank
        self._classes = [index for index, c in enumerate(self.alphabet) if c in _ID_CHARACTERS]
        self._characters = [self.alphabet[index] for index in self._classes]

    def chances(self, line: NDArray[np.floating[Any]]) -> NDArray[np.float32]:
        """Steps x `alphabet`, for a picture that is LINE_HEIGHT x width x RGB, with levels from 0 to 1."""
        return self._model.run(np.pad(line * 2 - 1, ((0, 0), (0, -line.shape[1] % STEP_WIDTH), (0, 0))))

    def read(self, line: NDArray[np.float32]) -> Guesses:
        """Read a hex's id from a picture of upright text, light or dark, whose grey levels run from 0 to 1."""
        width = round(line.shape[1] * LINE_HEIGHT / line.shape[0])
        scaled = cv2.resize(line, (width, LINE_HEIGHT), interpolation=cv2.INTER_CUBIC).clip(0, 1)
        chances = self.chances(np.dstack([scaled] * 3))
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
    return Recognizer()
