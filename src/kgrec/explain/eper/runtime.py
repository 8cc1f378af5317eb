"""Where the network runs, and the speed-ups that the device allows."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn.attention import SDPBackend, sdpa_kernel

from kgrec.errors import KgrecError

Step = Callable[..., Tensor]
# Lazy state, such as the optimiser's, must exist before a capture.
_RUNS_BEFORE_CAPTURE = 3


@dataclass(frozen=True)
class Runtime:
    device: torch.device
    tuned: bool = True
    """Otherwise plain eager fp32 on padded batches, with no cache: the benchmark's baseline."""
    bfloat16: bool = False

    @classmethod
    def on(cls, device: str = "auto", tuned: bool = True) -> "Runtime":
        if device not in ("auto", "cpu", "cuda"):
            raise KgrecError(f"There is no device {device!r}. Choose from auto, cpu and cuda.")
        if device != "cpu" and torch.cuda.is_available():
            is_native = torch.cuda.is_bf16_supported(including_emulation=False)
            return cls(torch.device("cuda"), tuned, tuned and is_native)
        if device == "cuda":
            raise KgrecError("torch finds no CUDA device. Use --device cpu or auto.")
        # Without the instructions bfloat16 is emulated, and slower than fp32. Older versions of
        # torch have only a private test for them, which a later one may drop.
        has_instructions = getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)
        return cls(torch.device("cpu"), tuned, tuned and has_instructions())

    @property
    def uses_graphs(self) -> bool:
        return self.tuned and self.device.type == "cuda"

    @property
    def decoded_at_once(self) -> int:
        return 2048 if self.device.type == "cuda" else 256

    @contextmanager
    def computing(self) -> Iterator[None]:
        backends = [SDPBackend.MATH]
        if self.tuned:
            backends += [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION]
        # Entered inside each step, so a CUDA graph captures the casts of the weights too.
        with torch.autocast(self.device.type, torch.bfloat16, self.bfloat16), sdpa_kernel(backends):
            yield

    def launcher(self, step: Step) -> Step:
        """`step`, taking tensors from any device. It must not read a value back from the GPU."""
        if self.uses_graphs:
            return _Graphed(step)
        return lambda *tensors: step(*(tensor.to(self.device) for tensor in tensors))


class _Graphed:
    """Replays a step as one CUDA graph, since launching its small kernels takes longest."""

    def __init__(self, step: Step) -> None:
        self._step = step
        self._runs: Counter[object] = Counter()
        self._graphs: dict[object, tuple[torch.cuda.CUDAGraph, list[Tensor], Tensor]] = {}
        self._side_stream = torch.cuda.Stream()  # type: ignore[no-untyped-call]
        # Graphs may share memory, as each keeps nothing between replays but a result that is
        # copied at once.
        self._pool = torch.cuda.graph_pool_handle()

    def __call__(self, *tensors: Tensor) -> Tensor:
        shapes = tuple(tensor.shape for tensor in tensors)
        if shapes not in self._graphs:
            inputs = [tensor.to("cuda", copy=True) for tensor in tensors]
            self._runs[shapes] += 1
            if self._runs[shapes] <= _RUNS_BEFORE_CAPTURE:
                return self._warm_up(inputs)
            graph = torch.cuda.CUDAGraph()
            with torch.cuda.graph(graph, pool=self._pool):
                self._graphs[shapes] = graph, inputs, self._step(*inputs)
        graph, inputs, result = self._graphs[shapes]
        for fixed, tensor in zip(inputs, tensors, strict=True):
            fixed.copy_(tensor, non_blocking=True)
        graph.replay()
        return result.clone()

    def _warm_up(self, inputs: Sequence[Tensor]) -> Tensor:
        self._side_stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(self._side_stream):
            result = self._step(*inputs)
        torch.cuda.current_stream().wait_stream(self._side_stream)
        return result
