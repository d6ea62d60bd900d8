"""See which files a program writes and whom it calls, in its native code and children too.

It runs under strace, in a network of its own that has only a loopback. So a program that does call
out is seen, and reaches no one.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.helpers import ROOT

OWN_NETWORK = ["unshare", "--map-root-user", "--net"]
LOOPBACK_UP = """
import fcntl, socket, struct
SIOCSIFFLAGS, IFF_UP = 0x8914, 1
with socket.socket() as handle:
    fcntl.ioctl(handle, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
"""
CALLS = "/^(open|creat$|mkdir|mknod|rename|link|symlink|truncate|connect|send(to|msg|mmsg))"
CALL = re.compile(r"\d+ +(\w+)\((.*)")
PATH = re.compile(r'(?:<([^<>]*)>, )?"([^"]*)"')  # with the folder that it is relative to
ADDRESS = re.compile(r'sin6?_port=htons\((\d+)\).*?"([^"]+)"')
NO_FILES = ("/dev/", "/proc/")
SWITCHES = ("ORT_", "HF_", "GRADIO_", "KERAS_", "MPL", "XDG_", "SEQDEMO_", "DO_NOT_TRACK")


class Trace(NamedTuple):
    written: set[Path]
    called: set[str]  # all but our own servers on 127.0.0.1


def trace(program, folder):
    """Run Python code in `folder`, as a new user would: with an empty home and no settings."""
    if sys.platform != "linux" or not (shutil.which("strace") or os.getenv("CI")):
        pytest.skip("needs Linux and strace")
    if subprocess.run([*OWN_NETWORK, "true"], capture_output=True).returncode:
        pytest.skip("this system allows no network namespace")
    for name in ("home", "tmp"):
        (folder / name).mkdir()
    env = {name: value for name, value in os.environ.items() if not name.startswith(SWITCHES)}
    env.pop("CI", None)  # some libraries are quiet only there
    env |= {"HOME": str(folder / "home"), "TMPDIR": str(folder / "tmp"), "PYTHONUTF8": "1"}
    env |= {"PYTHONPATH": str(ROOT), "PYTHONDONTWRITEBYTECODE": "1"}
    log = folder / "calls.log"
    strace = ["strace", "-f", "--seccomp-bpf", "-y", "-s0", "-o", log, "-e", f"trace={CALLS}"]
    done = subprocess.run(
        [*OWN_NETWORK, *strace, sys.executable, "-c", LOOPBACK_UP + program],
        capture_output=True,
        encoding="utf-8",
        env=env,
        cwd=folder,
        timeout=900,
    )
    assert done.returncode == 0, done.stderr
    return _read(log, folder)


def _read(log, folder):
    found = Trace(set(), set())
    for match in filter(None, map(CALL.match, log.read_text().splitlines())):
        call, arguments = match.groups()
        if call.startswith(("connect", "send")):
            for port, host in ADDRESS.findall(arguments):
                if host != "127.0.0.1" or port == "53":  # a name server passes the question on
                    found.called.add(f"{host}:{port}")
        elif not call.startswith("open") or re.search("O_WRONLY|O_RDWR|O_CREAT", arguments):
            base, name = PATH.findall(arguments)[-1]
            path = os.path.normpath(folder / base / name)
            if not path.startswith(NO_FILES) and "EEXIST" not in arguments:
                found.written.add(Path(path))
    return found
