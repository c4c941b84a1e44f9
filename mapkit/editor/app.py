"""The routes, which are private to the page, and the checks that every request passes."""

from __future__ import annotations

import secrets
from pathlib import Path
from typing import Any

from flask import Flask, Response, abort, jsonify, render_template, request, send_from_directory

from mapkit.editor.edits.refusals import RefusalError
from mapkit.editor.names_data import Guesser
from mapkit.editor.page_data import findings_data
from mapkit.editor.reprint import reprint_data
from mapkit.editor.session import Session
from mapkit.editor.snapshot import fingerprint
from mapkit.editor.tiles import Tiles
from mapkit.files.findings import Finding, MapkitError
from mapkit.files.limits import MAX_YAML_BYTES
from mapkit.files.text import decode
from mapkit.render.web_data import WEB_FOLDER

_STATIC = Path(__file__).parent / "static"
_LOOPBACK_NAMES = ("127.0.0.1", "localhost")
# Windows may have another type on record for these, and a browser then refuses them.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_REFUSAL = "Refused. Open the whole address that `mapkit edit` printed.\n"


def make_app(session: Session, token: str, port: int) -> Flask:
    """The page has the token in its query, and all else has it in its path. A cookie would go to other ports too."""
    app = Flask(__name__, static_folder=None, template_folder=_STATIC)
    app.config["MAX_CONTENT_LENGTH"] = 2 * MAX_YAML_BYTES
    hosts = {f"{name}:{port}".removesuffix(":80") for name in _LOOPBACK_NAMES}
    tiles, guesser = Tiles(), Guesser()

    @app.before_request
    def guard() -> Response | None:
        host = request.headers.get("Host", "")
        given = request.args.get("token", "") if request.path == "/" else request.path.split("/")[1]
        is_own = host in hosts and request.headers.get("Origin", f"http://{host}") == f"http://{host}"
        if is_own and secrets.compare_digest(given.encode(errors="replace"), token.encode()):
            return None
        return Response(_REFUSAL, 403, mimetype="text/plain")

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    @app.errorhandler(MapkitError)
    def refuse(error: MapkitError) -> tuple[Response, int]:
        ways = {"remedies": error.remedies, "moved": error.moved} if isinstance(error, RefusalError) else {}
        return jsonify(findings=findings_data(error.findings), status=session.status(), **ways), 409

    @app.get("/")
    def page() -> str:
        return render_template("index.html", token=token)

    @app.get(f"/{token}/static/<path:name>")
    def static_file(name: str) -> Response:
        return send_from_directory(_STATIC, name, mimetype=_TYPES.get(Path(name).suffix))

    @app.get(f"/{token}/static/shared/<path:name>")
    def shared_file(name: str) -> Response:
        return send_from_directory(WEB_FOLDER, name, mimetype=_TYPES.get(Path(name).suffix))

    @app.get(f"/{token}/status")
    def status() -> Response:
        return jsonify(session.status(request.args.get("after", -1, int)))

    @app.get(f"/{token}/view")
    def view() -> Response:
        return Response(session.view, mimetype="application/json")

    @app.get(f"/{token}/words")
    def words() -> Response:
        shown = session.outcome.shown
        return jsonify(guesser.state(shown.digitized.names.search if shown and shown.digitized else None))

    @app.get(f"/{token}/files")
    def files() -> Response:
        snapshot = session.snapshot
        paths = [snapshot.recipe_path, *snapshot.errata_paths]
        if any(fault.file == str(snapshot.confirmations_path) for fault in session.outcome.errors):
            paths.append(snapshot.confirmations_path)
        return jsonify([_file_data(path, snapshot.contents[path]) for path in paths])

    @app.get(f"/{token}/tiles/<int:sheet>/<int:level>/<int:column>/<int:row>")
    def tile(sheet: int, level: int, column: int, row: int) -> Response:
        outcome = session.outcome
        sheets = outcome.shown.recipe.sheets if outcome.shown else []
        image = tiles.jpeg(sheets[sheet], outcome.snapshot.stamps, level, column, row) if sheet < len(sheets) else None
        return Response(image or abort(404), mimetype="image/jpeg", headers={"Cache-Control": "private, max-age=86400"})

    @app.get(f"/{token}/reprint")
    def reprint() -> Response:
        return jsonify(reprint_data(session.outcome))

    @app.post(f"/{token}/actions")
    def act() -> Response | tuple[Response, int]:
        body: Any = request.get_json()
        try:
            reply = session.act(**body)
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            finding = Finding(code="bad-request", message=f"the editor cannot do this, and changed nothing: {error!r}")
            return jsonify(findings=findings_data([finding])), 400
        return jsonify(reply | {"status": session.status()})

    return app


def _file_data(path: Path, content: bytes | None) -> dict[str, str]:
    try:
        text = decode(content or b"", str(path))[0]
    except MapkitError:
        text = (content or b"").decode(errors="replace")
    return {"file": str(path), "name": path.name, "text": text, "fingerprint": fingerprint(content)}
