"""Run a command in a process of its own, without importing TensorFlow once more.

The import takes longer than most of these trainings. So one server imports it, and nothing of
seqdemo, and each command is forked from that server, with its own variables and folder.
"""

import multiprocessing
import os
import runpy
import sys
import tempfile
from pathlib import Path
from subprocess import CompletedProcess

from tests.helpers import ROOT

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
SERVER = multiprocessing.get_context("forkserver")
SERVER.set_forkserver_preload(["keras", "matplotlib.figure", "pydantic.main", "pytest"])


class Command:
    """`python -m MODULE …`, or `python -c CODE …`, under way."""

    def __init__(self, kind, target, *arguments, env=None, cwd=ROOT):
        self.words = [kind, target, *map(str, arguments)]
        self.logs = tempfile.TemporaryDirectory()
        given = self.words, os.environ | (env or {}), str(cwd), self.logs.name
        self.process = SERVER.Process(target=_become, args=given, daemon=True)
        self.process.start()

    def wait(self, seconds=600):
        self.process.join(seconds)
        self.process.kill()
        self.process.join()
        with self.logs as folder:
            outputs = [Path(folder, name).read_bytes().decode() for name in "12"]
        return CompletedProcess(self.words, self.process.exitcode, *outputs)


def python(*words, **options):
    return Command(*words, **options).wait()


def run(module, *arguments, **options):
    return python("-m", module, *arguments, **options)


def _become(words, env, cwd, logs):
    kind, target, *arguments = words
    os.environ.clear()
    os.environ.update(env)
    os.chdir(cwd)
    sys.path.insert(0, cwd)
    sys.argv = [target, *arguments]
    for stream in (1, 2):
        os.dup2(os.open(f"{logs}/{stream}", os.O_WRONLY | os.O_CREAT), stream)
    if kind == "-m":
        runpy.run_module(target, run_name="__main__")
    else:
        exec(target, {})
