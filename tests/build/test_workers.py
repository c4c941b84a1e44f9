import signal
import subprocess
import sys

import pytest

from support.drawn import draw_map

# Each worker imports this script. It says so, and then never finishes its reading.
SCRIPT = """
import os
import time
import mapkit

def read_for_ever(*arguments):
    os.write(1, b"reading\\n")
    time.sleep(300)

mapkit.Digitizer.read_images = read_for_ever
if __name__ == "__main__":
    mapkit.build_maps(".", jobs=2)
"""


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGTERM, signal.SIGINT], ids=lambda stop: stop.name)
def test_workers_end_with_the_build(here, stop):
    draw_map(4, 4, spacing=48).image.save("scan.png")
    for name in "ab":
        (here / f"{name}.yaml").write_text(f"id: {name}\nimage: scan.png\n")
    (here / "script.py").write_text(SCRIPT)
    build = subprocess.Popen([sys.executable, "script.py"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    assert [build.stdout.readline() for _ in "ab"] == [b"reading\n"] * 2
    build.send_signal(stop)
    assert build.communicate(timeout=120)[0] == b""  # the pipe closes only when every worker has gone
