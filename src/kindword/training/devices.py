"""Where training runs: a GPU if there is one, and several processes under torchrun."""

import ctypes
import os
import platform
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import timedelta
from typing import TypeVar

import torch
from torch import Tensor, distributed

Item = TypeVar("Item")

# glibc's names for two of its allocator's settings.
M_TRIM_THRESHOLD, M_MMAP_MAX = -1, -4
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def best_device() -> torch.device:
    if torch.cuda.is_available():
        return torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0)))
    return torch.device("cpu")


def fast_dtype(device: torch.device) -> torch.dtype:
    """bfloat16 is three times faster where the hardware has it, and far slower where it is emulated."""
    native = torch.cuda.is_bf16_supported() if device.type == "cuda" else torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32


def mixed_precision(device: torch.device) -> torch.autocast:
    return torch.autocast(device.type, torch.bfloat16, enabled=fast_dtype(device) == torch.bfloat16)


def keep_freed_memory() -> None:
    """glibc hands large blocks back to the system, and faulting them in again can be half of a step's time."""
    if _GLIBC:
        _GLIBC.mallopt(M_MMAP_MAX, 0)
        _GLIBC.mallopt(M_TRIM_THRESHOLD, 2**31 - 1)


def release_freed_memory() -> None:
    """Batches differ in size, so kept blocks leave gaps that would add up to gigabytes in a long run."""
    if _GLIBC:
        _GLIBC.malloc_trim(0)


def rank() -> int:
    return distributed.get_rank() if distributed.is_initialized() else 0


def process_count() -> int:
    return distributed.get_world_size() if distributed.is_initialized() else 1


@contextmanager
def with_the_other_processes() -> Iterator[None]:
    """The launcher describes the group in environment variables."""
    if int(os.environ.get("WORLD_SIZE", 1)) == 1:
        yield
        return
    if (device := best_device()).type == "cuda":
        torch.cuda.set_device(device)
    # The others must outwait the first process while it prepares a large corpus.
    distributed.init_process_group(timeout=timedelta(days=1))
    try:
        yield
    finally:
        distributed.destroy_process_group()


@contextmanager
def first_process_first() -> Iterator[None]:
    """For cached work: the first process does it, and the others then find it done."""
    if rank() > 0:
        wait_for_the_others()
    yield
    if rank() == 0:
        wait_for_the_others()


def wait_for_the_others() -> None:
    if process_count() > 1:
        distributed.barrier()


def own_share(batch: Sequence[Item]) -> list[Item]:
    return list(batch[rank() :: process_count()] or batch[:1])


def average_across_processes(tensors: Sequence[Tensor]) -> None:
    if process_count() > 1:
        joined = torch.cat([tensor.flatten() for tensor in tensors]) / process_count()
        distributed.all_reduce(joined)
        for tensor, part in zip(tensors, joined.split([tensor.numel() for tensor in tensors]), strict=True):
            tensor.copy_(part.view_as(tensor))
