"""What the names screen shows: the names that were read or, with no examples, a guess made in the background."""

from __future__ import annotations

import logging
from concurrent.futures import Future
from threading import Lock, Thread
from typing import TYPE_CHECKING

from mapkit.files.document import Json
from mapkit.files.findings import MapkitError

if TYPE_CHECKING:
    from mapkit.digitize.words.place_names import NameSearch, PlaceNames, Print


def names_data(names: PlaceNames) -> Json:
    return {
        "named": {hex_id: _print_data(found) for hex_id, found in names.named.items()},
        "unnamed": {hex_id: _print_data(found) for hex_id, found in names.unnamed.items()},
        "others": [_print_data(found) for found in names.others],
        "examples": names.examples,
    }


def _print_data(found: Print) -> Json:
    corners = found.box and found.box.corners.round(1).tolist()
    return {"text": found.text, "chance": round(found.chance, 3), "sheet": found.sheet, "corners": corners}


class Guesser:
    """Runs one search at a time, on a thread that does not keep the editor from stopping."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._running: tuple[NameSearch, Future[Json]] | None = None

    def state(self, search: NameSearch | None) -> Json:
        """Starts the search if need be. Gives the `share` of it that is done, and at the end `names` or a `fault`."""
        if search is None:
            return {"fault": "There is no scan to read."}
        with self._lock:
            if self._running is None or (self._running[0] is not search and self._running[1].done()):
                self._running = search, Future()
                Thread(target=_guess, args=self._running, daemon=True).start()
            started, result = self._running
        return result.result() if started is search and result.done() else {"share": started.share_done}


def _guess(search: NameSearch, result: Future[Json]) -> None:
    try:
        result.set_result({"names": names_data(search.names({}))})
    except MapkitError as error:
        result.set_result({"fault": error.findings[0].message})
    except Exception as error:  # the page must hear of it, or it would wait for ever
        logging.getLogger(__name__).debug("reading words failed", exc_info=error)
        result.set_result({"fault": f"The words could not be read: {error!r}"})
