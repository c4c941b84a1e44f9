"""Who is let in, and the command."""

import re
import signal
import socket
from urllib.request import ProxyHandler, build_opener

import pytest

from support.editing import recipe_text, reset_folder, running_editor
from support.maps import run

PATHS = ["static/js/main.js", "static/shared/leaflet/leaflet.js", "status", "view", "files", "tiles/0/0/0/0"]


@pytest.mark.parametrize("path", PATHS)
def test_only_a_request_with_the_token_is_answered(editor, path):
    assert editor.get(path).status_code == 200
    for prefix in ("", "wrong/", "%C3%A9/", f"{editor.token}x/"):
        assert editor.request(f"/{prefix}{path}").status_code == 403


def test_the_page_needs_the_token_and_allows_only_its_own_scripts(editor):
    page = editor.request(f"/?token={editor.token}")
    assert "script-src 'self';" in page.headers["Content-Security-Policy"]
    assert "Set-Cookie" not in page.headers
    for query in ("", "?token=", "?token=wrong"):
        refused = editor.request(f"/{query}")
        assert (refused.status_code, editor.token.encode() in refused.data) == (403, False)


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "maps.example:{port}"},
        {"Host": "127.0.0.1:1"},
        {"Origin": "http://maps.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
    ids=str,
)
def test_another_host_or_origin_is_refused_even_with_the_token(editor, headers):
    details = {"layer": "terrain", "name": "lava"}
    body = {"action": "add-class", "details": details, "revision": editor.get("status").json["revision"]}
    headers = {name: value.format(port=editor.port) for name, value in headers.items()}
    assert editor.request(f"/{editor.token}/actions", body, headers).status_code == 403
    assert editor.recipe.read_text() == recipe_text()


@pytest.mark.parametrize(
    "path", ["static/../app.py", "static/..%2fapp.py", "field.png", "tiles/1/0/0/0", "tiles/0/0/9/9"]
)
def test_nothing_else_is_served(editor, path):
    assert editor.get(path).status_code == 404


def test_only_yaml_and_json_files_are_shown_as_errata(editor, tmp_path):
    (tmp_path / "diary.txt").write_text("private")
    editor.recipe.write_text(recipe_text(f"errata: ['{tmp_path / 'diary.txt'}']\n"))
    editor.view()
    assert [file["name"] for file in editor.get("files").json] == ["field.yaml"]


def test_the_address_is_the_only_output_and_ctrl_c_stops_the_editor(tmp_path):
    with running_editor(reset_folder(tmp_path), "--port", "0") as (process, address):
        assert re.fullmatch(r"http://127\.0\.0\.1:\d+/\?token=\w{32}", address)
        assert build_opener(ProxyHandler({})).open(address).status == 200
        process.send_signal(signal.SIGINT)
        assert (process.stdout.read(), process.wait()) == ("", 0)


def test_a_port_in_use_is_a_clear_error(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = run("edit", reset_folder(tmp_path), "--port", port, "--no-browser")
    assert (result.exit_code, result.stdout) == (2, "")
    assert f"port {port} is in use" in result.stderr
