"""What Wine cannot do, where the tests run with Windows's Python."""

import ctypes
import sys

import pytest


def needs_multiprocessing():
    if sys.platform == "win32" and hasattr(ctypes.cdll.ntdll, "wine_get_version"):
        pytest.skip("under Wine, a ProcessPoolExecutor or a LocalCluster hangs as it starts")
