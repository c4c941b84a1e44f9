import errno
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from mapkit import InputError, save_map
from mapkit.files.atomic import write_files
from support.maps import small_map


def contents(folder):
    return {file.name: file.read_text() for file in folder.iterdir()}


@pytest.mark.parametrize(("owner", "name"), [(os, "fsync"), (Path, "replace")])
def test_a_failure_on_the_last_file_leaves_the_old_set_whole(tmp_path, monkeypatch, owner, name):
    write_files({tmp_path / "a": "old a", tmp_path / "c": "old c"})
    real, calls = getattr(owner, name), []

    def disk_fills_up(*arguments):
        calls.append(arguments)
        if len(calls) == 3:
            raise OSError(errno.ENOSPC, "No space left on device")
        return real(*arguments)

    monkeypatch.setattr(owner, name, disk_fills_up)
    with pytest.raises(InputError, match="No space left"):
        write_files({tmp_path / key: "new" for key in "abc"})
    assert contents(tmp_path) == {"a": "old a", "c": "old c"}


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_a_kill_in_mid_write_leaves_the_old_file(tmp_path):
    (tmp_path / "a").write_text("old")
    save_map(small_map(), tmp_path / "b")
    dies = "import os; os.fsync = lambda _: os.kill(os.getpid(), 9)"
    script = f"{dies}; import mapkit; mapkit.save_map(mapkit.load_map('b'), 'a')"
    assert subprocess.run([sys.executable, "-c", script], cwd=tmp_path).returncode == -signal.SIGKILL
    assert (tmp_path / "a").read_text() == "old"


@pytest.mark.skipif(sys.platform == "win32", reason="needs links and modes")
def test_a_link_stays_a_link_and_the_mode_is_kept(tmp_path):
    (tmp_path / "a").write_text("old")
    (tmp_path / "a").chmod(0o640)
    (tmp_path / "link").symlink_to("a")
    save_map(map := small_map(), tmp_path / "link")
    assert contents(tmp_path) == {"a": map.to_text(), "link": map.to_text()}
    assert (tmp_path / "a").stat().st_mode & 0o777 == 0o640


def test_a_folder_in_the_way_is_an_error(tmp_path):
    with pytest.raises(InputError, match="cannot write"):
        save_map(small_map(), tmp_path)
