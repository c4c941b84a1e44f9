"""The editor's web server, on loopback only."""

from __future__ import annotations

import errno
import logging
import os
import secrets
import socket
from pathlib import Path

from waitress.server import create_server

from mapkit.editor.app import make_app
from mapkit.editor.recipe_lookup import find_recipe
from mapkit.editor.session import Session
from mapkit.files.findings import input_error
from mapkit.files.text import PathLike

_LOOPBACK = "127.0.0.1"
_THREADS = 16  # each open tab keeps one waiting for news


class Editor:
    """Listens from the moment that it is made, while the scan is read in the background."""

    def __init__(self, path: PathLike, port: int = 0) -> None:
        self.recipe_path, image = find_recipe(Path(path))
        listener = _listen(port)
        port, token = listener.getsockname()[1], secrets.token_hex(16)
        self.address = f"http://{_LOOPBACK}:{port}/?token={token}"
        self._session = Session(self.recipe_path, image)
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a burst of tiles is no cause for a warning
        self._server = create_server(make_app(self._session, token, port), sockets=[listener], threads=_THREADS)

    def serve(self) -> None:
        """Returns at Ctrl+C."""
        try:
            self._server.run()
        finally:
            self._session.close()


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((_LOOPBACK, port))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise input_error("port-in-use", f"port {port} is in use; choose another, or leave --port out") from None
        cause = os.strerror(error.errno) if error.errno else error
        raise input_error("port-refused", f"cannot listen on port {port}: {cause}; choose another") from None
