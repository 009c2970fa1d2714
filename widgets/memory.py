"""Giving back the memory of visitors who have left.

Three things hold it. Streamlit drops an expired session only when another one disconnects. A
session is full of reference cycles, and big arrays do not count towards a garbage collection.
And the allocators keep what is freed.
"""

import asyncio
import ctypes
import gc
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import pyarrow as pa
from streamlit import runtime

_SWEEP_SECONDS = 5


@asynccontextmanager
async def freeing_memory(app: object) -> AsyncIterator[None]:
    """The app's lifespan: look for ended sessions for as long as the server runs."""
    sweeping = asyncio.create_task(_sweep())
    yield
    sweeping.cancel()


async def _sweep() -> None:
    known: set[str] = set()
    while True:
        await asyncio.sleep(_SWEEP_SECONDS)
        alive = _live_sessions()
        if known - alive:
            _release()
        known = alive


def _live_sessions() -> set[str]:
    """The ids of the sessions that are connected or may yet reconnect. Others are dropped."""
    manager = runtime.get_instance()._session_mgr
    with manager._storage_lock:  # type: ignore[attr-defined]
        manager._session_storage._cache.expire()  # type: ignore[attr-defined]
    return {info.session.id for info in manager.list_sessions()}


def _release() -> None:
    gc.collect()
    # A session lets go of its downloads, and the results behind them, only as it is collected.
    runtime.get_instance().media_file_mgr.remove_orphaned_files()
    gc.collect()
    pa.default_memory_pool().release_unused()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
