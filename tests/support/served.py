"""`pbm play` and `pbm serve` as real processes on loopback, and their pages without a browser."""

import json
import re
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import urljoin


@contextmanager
def running(*arguments, cwd=None):
    """The process, and the address in its first line."""
    words = [sys.executable, "-m", "pbm", *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(words, cwd=cwd, text=True, **pipes) as process:
        try:
            line = process.stdout.readline()
            yield process, re.search(r"http://127\.0\.0\.1:\d+/\S*", line)[0]
        finally:
            process.terminate()


def visit(client, url, method="GET", **more):
    """Flask's test client cannot follow a relative redirect, as a browser does."""
    reply = client.open(url, method=method, **more)
    return visit(client, urljoin(url, reply.location)) if reply.location else reply


def pad_data(html):
    return json.loads(re.search(r'id="data">(.*?)</script>', html, re.DOTALL)[1])


def letter_on(html, orders):
    return "\n".join([*pad_data(html)["envelope"], orders, "end", ""])


def steps_in(html):
    return re.findall(r'<img src="(step/[\d/]+)"', html)
