"""Starting the worker process, and giving it jobs. This side never imports torch."""

import json
import subprocess
import sys
import threading
import weakref
from contextlib import suppress
from typing import Any

from kgrec.errors import KgrecError
from kgrec.extras import require_extra
from kgrec.progress import Advance


def require_torch() -> None:
    require_extra("eper", "EPER", "torch", "safetensors")


def damaged_model(folder: object) -> KgrecError:
    return KgrecError(f"The EPER model {folder} is damaged. Delete it and run `kgrec eper train`.")


class Worker:
    def __init__(self) -> None:
        require_torch()
        # -P keeps a file in the user's folder from standing in for a library.
        command = [sys.executable, "-P", "-m", "kgrec.explain.eper.worker"]
        self._process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._lock = threading.Lock()
        self.close = weakref.finalize(self, _end, self._process)

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def run(self, job: str, *arguments: Any, advance: Advance = lambda steps: None) -> Any:
        """Call a method of `worker.Jobs`."""
        with self._lock:
            try:
                answer = self._exchange(json.dumps([job, arguments]), advance)
            except BaseException:
                self.close()  # or the next job would get this one's answer
                raise
        if "error" in answer:
            raise KgrecError(answer["error"])
        return answer["result"]

    def _exchange(self, request: str, advance: Advance) -> dict[str, Any]:
        process = self._process
        assert process.stdin and process.stdout
        with suppress(BrokenPipeError):
            process.stdin.write(request.encode() + b"\n")
            process.stdin.flush()
        for line in process.stdout:
            answer: dict[str, Any] = json.loads(line)
            if "steps" not in answer:
                return answer
            advance(answer["steps"])
        raise KgrecError(
            f"EPER's process stopped with status {process.wait()}. See any message above; with "
            "none, memory probably ran out. Training resumes from its last epoch."
        )


def _end(process: "subprocess.Popen[bytes]") -> None:
    with suppress(BrokenPipeError), process:
        process.kill()
