"""One recipe being edited: actions come in on the server's threads, and another thread keeps reading the files."""

from __future__ import annotations

import json
import logging
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING

from mapkit.build.builder import build_maps
from mapkit.editor.edits import QUERIES, numbering
from mapkit.editor.edits.transaction import Transaction
from mapkit.editor.history import History
from mapkit.editor.looks import Looks
from mapkit.editor.outcome import Outcome, work_out
from mapkit.editor.page_data import findings_data, page_data
from mapkit.editor.snapshot import Contents, Snapshot, changed_elsewhere, content_of, replace_files, stamp
from mapkit.editor.trial import try_action
from mapkit.files.document import Json
from mapkit.files.findings import Finding, MapkitError, data_error
from mapkit.model.confirmations import let_git_merge
from mapkit.model.recipe import Recipe

if TYPE_CHECKING:
    from mapkit.digitize.digitizer import Digitized, Digitizer
    from mapkit.digitize.first_look import Proposal

_MAX_WAIT = 1.5  # seconds that a page waits for news, and so between two looks at the disk


class Session:
    def __init__(self, recipe_path: Path, image: Path | None = None) -> None:
        """With `image`, the recipe is first written from that."""
        self._path, self._image = recipe_path, image
        self._history = History(recipe_path)
        if image:
            self._history.forget()
        self._writing = threading.RLock()
        self._digitizing = threading.Lock()
        self._digitizer: Digitizer | None = None
        self._last_read: tuple[object, Digitized] | None = None
        self._news = threading.Condition()  # guards what follows
        self._version = 0  # rises with anything that the page should hear of
        self._edition = 0  # rises when the files change
        self._editor = ""  # the tab that changed them; "disk" for another program
        self._stage = "opening"
        self._closed = self._is_read_only = False
        self.snapshot = Snapshot.take(recipe_path)
        self.outcome = Outcome(self.snapshot, [], None)
        self._tried = self.outcome  # of the last action, which need not be worked out again
        self._looks: Looks = {}
        self._shown_edition = -1
        self._last_sound: Snapshot | None = None
        self.view = "null"
        self._reader = threading.Thread(target=self._keep_reading, daemon=True)
        self._reader.start()

    def close(self) -> None:
        """Returns when no save is under way."""
        with self._writing, self._news:
            self._closed = True
            self._news.notify_all()

    def status(self, after: int = -1) -> Json:
        """Waits a little for a version later than `after`."""
        if self._writing.acquire(blocking=False):
            try:
                self._look_at_disk("disk")
            finally:
                self._writing.release()
        with self._news:
            self._news.wait_for(lambda: self._version > after or self._closed, _MAX_WAIT)
            return {
                "version": self._version,
                "revision": self.snapshot.revision,
                "edition": self._edition,
                "shownEdition": self._shown_edition,
                "editor": self._editor,
                "stage": self._stage,
                "recipe": self._path.name,
                "hasRecipe": self.snapshot.contents[self._path] is not None,
                "readOnly": self._is_read_only,
                "undo": self._history.next_label("undo"),
                "redo": self._history.next_label("redo"),
                "canRestore": self._last_sound is not None and self.outcome.corrected is None,
                "page": self._history.page,
            }

    def act(self, action: str, details: Json, *, revision: str, tab: str = "", page: Json | None = None) -> Json:
        """Do what a tab asks, unless the files are no longer as it last saw them."""
        with self._writing:
            self._look_at_disk("disk")
            if revision != self.snapshot.revision:
                raise changed_elsewhere(self._path)
            self._history.page = page or self._history.page
            if action in ("undo", "redo"):
                reply = {"label": self._history.travel(action)}
            elif action == "build":
                reply = self._build(**details)
            elif action == "restore":
                reply = self._restore()
            elif action == "read-key":
                reply = self._edit(action, details | {"look": self._look})
            elif action in QUERIES:
                reply = QUERIES[action](Transaction(self._outcome_of(self.snapshot), self._read), **details)
            else:
                reply = self._edit(action, details)
            self._look_at_disk(tab)
            return reply

    def _edit(self, action: str, details: Json) -> Json:
        # Typed text needs no map, and must not wait for one.
        before = Outcome(self.snapshot, [], None) if action == "write" else self._outcome_of(self.snapshot)
        edit = Transaction(before, self._read)
        reply = try_action(edit, action, details)
        if not (changed := edit.changed()):
            return reply | {"said": "that is so already; nothing was changed", "unchanged": True}
        if action != "write":
            self._tried = edit.outcome()
        self._save(reply["label"], self.snapshot.contents, changed)
        return reply

    def _outcome_of(self, snapshot: Snapshot) -> Outcome:
        for known in (self._tried, self.outcome):
            if known.shown and known.snapshot == snapshot:
                return known
        return work_out(snapshot, self._read, self.outcome.shown)

    def _save(self, label: str, before: Contents, after: Contents) -> None:
        after = {path: content for path, content in after.items() if content != before.get(path)}
        if after:
            before = {path: before.get(path) for path in after}
            replace_files(before, after)
            self._history.record(label, before, after)
        if self.snapshot.confirmations_path in after:
            let_git_merge(self.snapshot.confirmations_path)

    def _restore(self) -> Json:
        if self._last_sound is None or self.outcome.corrected:
            raise data_error("no-step", "there is no fault, or no earlier version without it")
        label = "go back to the last version that worked"
        self._save(label, {path: content_of(path) for path in self._last_sound.contents}, self._last_sound.contents)
        return {"label": label}

    def _build(self, fresh: bool = False) -> Json:
        with self._digitizer_in_use() as digitizer:
            built = build_maps([self._path], fresh=fresh, progress=self._progress, digitizer=digitizer)[-1]
        paths = [str(path.absolute()) for path in (built.printed_path, built.corrected_path)]
        return {"paths": paths, "findings": findings_data(built.findings)}

    def _look_at_disk(self, editor: str) -> None:
        if self._is_read_only == os.access(self._path.parent, os.W_OK):
            with self._announcing():
                self._is_read_only = not self._is_read_only
        snapshot = Snapshot.take(self._path)
        is_edited = snapshot.revision != self.snapshot.revision
        if is_edited or snapshot.built_stamps != self.snapshot.built_stamps:
            with self._announcing():
                self.snapshot, self._editor = snapshot, editor if is_edited else ""
                self._edition += 1

    @contextmanager
    def _announcing(self) -> Iterator[None]:
        with self._news:
            yield
            self._version += 1
            self._news.notify_all()

    def _progress(self, stage: str) -> None:
        with self._announcing():
            self._stage = stage

    @contextmanager
    def _digitizer_in_use(self) -> Iterator[Digitizer]:
        from mapkit.digitize.digitizer import Digitizer

        with self._digitizing:
            self._digitizer = self._digitizer or Digitizer()
            try:
                yield self._digitizer
            finally:
                self._progress("")

    def _read(self, recipe: Recipe) -> Digitized:
        """Confirming changes no recipe, so the last reading often serves again."""
        key = recipe.document, [stamp(sheet.image) for sheet in recipe.sheets]
        with self._digitizer_in_use() as digitizer:
            if self._last_read is None or self._last_read[0] != key:
                self._last_read = key, digitizer.read_images(recipe, progress=self._progress)
            return self._last_read[1]

    def _look(self, recipe: Recipe) -> list[Proposal]:
        from mapkit.digitize.first_look import first_look

        with self._digitizer_in_use() as digitizer:
            digitizer.read_images(recipe, progress=self._progress)
            return first_look(digitizer.assembly(), recipe, self._progress)

    def _keep_reading(self) -> None:
        while True:
            with self._news:
                self._news.wait_for(lambda: self._closed or self._edition != self._shown_edition)
                if self._closed:
                    return
                snapshot, edition = self.snapshot, self._edition
            try:
                if (outcome := self._work_out(snapshot)) is None:
                    continue
                data = page_data(outcome, self._looks)
            except Exception as error:  # the page must hear of it, or it would wait for ever
                outcome = Outcome(snapshot, _findings_of(error), None)
                data = page_data(outcome, self._looks)
            view = json.dumps(data | {"edition": edition}, separators=(",", ":"))
            with self._announcing():
                self.outcome, self.view, self._shown_edition, self._stage = outcome, view, edition, ""
                self._last_sound = snapshot if outcome.corrected else self._last_sound

    def _work_out(self, snapshot: Snapshot) -> Outcome | None:
        """None when the recipe had first to be written or pinned, and so is to be read again."""
        if self._image and not self._path.exists():
            from mapkit.digitize.first_recipe import starter_recipe

            with self._digitizer_in_use() as digitizer:
                text = starter_recipe(self._image, self._path, digitizer, self._progress).text
            self._image = None
            self._save_unasked({self._path: None}, {self._path: text.encode()})
            return None
        outcome = self._outcome_of(snapshot)
        digitized = outcome.shown.digitized if outcome.shown and outcome.corrected else None
        if self.outcome.shown is None and digitized and digitized.numbering_source == "made-up":
            with suppress(MapkitError):  # a recipe that cannot be written can still be looked at
                edit = Transaction(outcome, self._read)
                numbering.pin(edit)
                self._save_unasked(snapshot.contents, edit.changed())
                return None
        return outcome

    def _save_unasked(self, before: Contents, after: Contents) -> None:
        with self._writing:
            replace_files(before, after)
            self._look_at_disk("")


def _findings_of(error: Exception) -> list[Finding]:
    if isinstance(error, MapkitError):
        return list(error.findings)
    logging.getLogger(__name__).debug("reading failed", exc_info=error)
    return [Finding(code="internal-error", message=f"mapkit has failed, and your files are unharmed: {error!r}")]
