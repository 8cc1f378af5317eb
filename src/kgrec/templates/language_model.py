"""A Hugging Face model as a rewriter.

It runs in a process of its own, because torch crashes beside LightGBM on macOS.
"""

import json
import subprocess
import sys
import threading
import weakref
from contextlib import suppress
from functools import cached_property, lru_cache

from kgrec.errors import KgrecError
from kgrec.extras import require_extra

# After the paper's Table 3.
_MANNERS = {
    "formal": "polite and professional, with no contractions",
    "attractive": "vivid and engaging",
    "humorous": "funny and witty",
    "romantic": "poetic, with romantic imagery",
    "simple": "short sentences that a child understands",
}
_REMEMBERED = 4096


class LanguageModel:
    def __init__(self, name: str) -> None:
        """`name` is a model's on the hub, or a folder. Nothing is loaded until it is called."""
        self._name = name
        self._lock = threading.Lock()
        self._answer = lru_cache(_REMEMBERED)(self._ask)

    def __call__(self, text: str, tone: str) -> str:
        manner = f" ({_MANNERS[tone]})" if tone in _MANNERS else ""
        return self._answer(
            f"Rewrite this text in a {tone} tone{manner}. Keep every figure, name and drawback, "
            f"in the same order, and add no facts. Give only the new text.\n\nText: {text}"
        )

    @cached_property
    def _worker(self) -> "subprocess.Popen[str]":
        require_extra("rewrite", "tones.model in kgrec.toml", "transformers", "torch")
        command = [sys.executable, "-P", "-m", "kgrec.templates.language_model_worker", self._name]
        worker = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        weakref.finalize(self, _stop, worker)
        return worker

    def _ask(self, prompt: str) -> str:
        with self._lock:
            worker = self._worker
            assert worker.stdin and worker.stdout
            try:
                with suppress(BrokenPipeError):  # its last line says why it stopped
                    print(json.dumps(prompt), file=worker.stdin, flush=True)
                line = worker.stdout.readline()
            except BaseException:
                # After an interruption, its next answer would be to this prompt.
                _stop(self.__dict__.pop("_worker"))
                raise
            reply = json.loads(line) if line else {"error": "its process stopped"}
            if "error" in reply:
                _stop(self.__dict__.pop("_worker"))
                raise KgrecError(
                    f"Can't rewrite with {self._name!r}: {reply['error'].rstrip('.')}. "
                    "Correct or remove tones.model in kgrec.toml."
                )
            return str(reply["text"])


def _stop(worker: "subprocess.Popen[str]") -> None:
    worker.kill()
    worker.communicate()
