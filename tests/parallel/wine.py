"""What Wine cannot do, where the tests run with Windows's Python."""

import ctypes
import sys

import pytest


def skip_under_wine(reason):
    if sys.platform == "win32" and hasattr(ctypes.cdll.ntdll, "wine_get_version"):
        pytest.skip(f"under Wine, {reason}")
