"""Runs a command as a new process, and measures it."""

import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass

FLOOR = "import click, jinja2, sqlite_utils; from pydantic import BaseModel"


@dataclass(frozen=True)
class Run:
    seconds: float
    """By the clock."""
    processor_seconds: float
    megabytes: float
    """The peak of its resident memory."""
    output: str


def python(*arguments: object) -> Run:
    command = [sys.executable, *map(str, arguments)]
    with tempfile.TemporaryFile("w+", encoding="utf-8") as output:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=output)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        said = output.read()
    if process.returncode:
        raise SystemExit(f"{' '.join(command)} failed:\n{said}")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Run(seconds, usage.ru_utime + usage.ru_stime, peak / 1e6, said)


def pbm(*arguments: object) -> Run:
    return python("-m", "pbm", *arguments)


def floor() -> Run:
    return python("-c", FLOOR)
