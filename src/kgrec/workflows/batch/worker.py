"""A local worker process. It reads pickled calls from its parent, and ends when the parent does.

Its imports are light, so that it is watching its parent before it loads anything slow.
"""

import os
import pickle
import sys
from contextlib import suppress
from pathlib import Path
from queue import SimpleQueue
from threading import Thread

from kgrec import extras


def _listen(calls: "SimpleQueue[bytes]") -> None:
    try:
        while True:
            calls.put(pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


def main() -> None:
    extras.owns_process = True
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints mustn't be taken for an answer
    with suppress(OSError):  # if memory runs out, Linux ends a worker, and the batch goes on
        Path("/proc/self/oom_score_adj").write_text("1000")
    calls: SimpleQueue[bytes] = SimpleQueue()
    Thread(target=_listen, args=(calls,), daemon=True).start()
    try:
        while True:
            call = calls.get()
            try:
                answer = pickle.dumps(pickle.loads(call)())
            except Exception:  # the parent makes the call itself, and meets the error first-hand
                answer = pickle.dumps(None)
            answers.write(answer)
            answers.flush()
    finally:
        os._exit(1)


if __name__ == "__main__":
    main()
