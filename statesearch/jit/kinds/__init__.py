"""A class for each kind of value. `joins` says how two kinds meet in one variable."""

from statesearch.jit.lazy import lazy_modules

__getattr__ = lazy_modules(
    __name__, "arrays complexes enums hosts instances iteration joins lists tables unions wide"
)
