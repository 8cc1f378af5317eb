"""Pickles that refer to large shared objects by number, so that those travel only once."""

import io
import pickle
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any


@dataclass(frozen=True, eq=False)
class Parcel:
    """A shared object on a worker. It moves between workers as bytes, even while it is in use."""

    packed: bytes

    @cached_property
    def contents(self) -> Any:
        return pickle.loads(self.packed)

    def __reduce__(self) -> tuple[Any, ...]:
        return Parcel, (self.packed,)

    def __sizeof__(self) -> int:
        return len(self.packed)


def pack(value: object, shared: Mapping[int, object]) -> tuple[bytes, set[int]]:
    """Also gives the numbers of the shared objects that it refers to."""
    import cloudpickle  # type: ignore[import-untyped]

    numbers, used = {id(each): number for number, each in shared.items()}, set()

    class Packer(cloudpickle.Pickler):  # type: ignore[misc]
        def persistent_id(self, part: object) -> int | None:
            if (number := numbers.get(id(part))) is not None:
                used.add(number)
            return number

    packed = io.BytesIO()
    Packer(packed).dump(value)
    return packed.getvalue(), used


def unpack(packed: bytes, shared: Mapping[int, object]) -> Any:
    class Unpacker(pickle.Unpickler):
        def persistent_load(self, number: int) -> object:
            return shared[number]

    return Unpacker(io.BytesIO(packed)).load()


def run_packed(job: bytes, parcels: Mapping[int, Parcel], results: list[bytes] | None) -> bytes:
    """What a worker runs for a training job, which may take the `results` of others."""
    from kgrec.recsys.workers import limit_blas

    limit_blas()  # for good, since the worker's other threads may still be training
    shared = {number: parcel.contents for number, parcel in parcels.items()}
    function: Callable[..., Any] = unpack(job, shared)
    arguments = [] if results is None else [[unpack(each, shared) for each in results]]
    return pack(function(*arguments), shared)[0]
