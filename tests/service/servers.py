"""The service in this process, and as `kgrec serve`."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager

from fastapi.testclient import TestClient

from kgrec.service.app import create_app


def client_for(project, **options):
    return TestClient(create_app(project, **options), base_url="http://127.0.0.1:8000")


@contextmanager
def served(project, *options, **environment):
    """The process, once it listens on `.port`. After the block, `.log` is what it wrote."""
    command = [sys.executable, "-m", "kgrec", "serve", "--port=0", "--project", project.path]
    with subprocess.Popen(
        [*command, *options], stderr=subprocess.PIPE, text=True, env=os.environ | environment
    ) as server:
        try:
            first = server.stderr.readline()
            while first.endswith(" ...\n"):
                first = server.stderr.readline()
            assert first.startswith("Serving on http://127.0.0.1:"), first
            server.port = int(re.search(r":(\d+)/", first)[1])
            yield server
        finally:
            server.terminate()
            server.log = server.stderr.read()
