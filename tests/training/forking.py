"""Run a command in a process of its own, without importing TensorFlow once more.

The import takes longer than most of these trainings. So one server imports it, and nothing of
seqdemo, and each command is forked from that server, with its own variables and folder.
"""

import gc
import multiprocessing
import os
import runpy
import sys
from contextlib import ExitStack
from multiprocessing.connection import Connection
from subprocess import PIPE, CompletedProcess
from tempfile import TemporaryFile

from tests.helpers import ROOT

SERVER = multiprocessing.get_context("forkserver")
SERVER.set_forkserver_preload(["keras", "pydantic.main", "pytest"])


class Popen:
    """As subprocess.Popen, for `python -m MODULE …` and `python -c CODE …`."""

    def __init__(self, command, *, env=None, cwd=ROOT, stdin=None, stdout=None, stderr=None):
        self._files, theirs = ExitStack(), {}
        for number, given in enumerate([stdin, stdout, stderr]):
            if given == PIPE:
                ends = os.pipe()[:: -1 if number else 1]
                theirs[number] = Connection(ends[0])
                ours = self._files.enter_context(os.fdopen(ends[1], "rb" if number else "wb"))
                setattr(self, ["stdin", "stdout", "stderr"][number], ours)
            elif given:
                theirs[number] = Connection(os.dup(given.fileno()))
        given = list(map(str, command[1:])), dict(env or os.environ), str(cwd), theirs
        self._process = SERVER.Process(target=_become, args=given, daemon=True)
        self._process.start()
        for end in theirs.values():
            end.close()

    @property
    def returncode(self):
        return self._process.exitcode

    def wait(self, seconds=600):
        self._process.join(seconds)
        return self.returncode

    def kill(self):
        self._process.kill()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._files.close()
        self.wait()
        self.kill()


def python(*arguments, env=None, cwd=ROOT):
    """As in tests.helpers."""
    command, env = [sys.executable, *arguments], os.environ | (env or {})
    with TemporaryFile() as stdout, TemporaryFile() as stderr:
        with Popen(command, env=env, cwd=cwd, stdout=stdout, stderr=stderr) as process:
            process.wait()
        stdout.seek(0), stderr.seek(0)
        outputs = stdout.read().decode(), stderr.read().decode()
    return CompletedProcess(command, process.returncode, *outputs)


def run(module, *arguments, **options):
    return python("-m", module, *arguments, **options)


def _become(words, env, cwd, streams):
    gc.freeze()  # or each collection would go through all of TensorFlow's objects
    kind, target, *arguments = words
    os.environ.clear()
    os.environ.update(env)
    os.chdir(cwd)
    sys.path.insert(0, cwd)
    sys.argv = [target, *arguments]
    for number, stream in streams.items():
        os.dup2(stream.fileno(), number)
    if kind == "-m":
        runpy.run_module(target, run_name="__main__")
    else:
        exec(target, {})
