"""Pickles of version 1 name this module. It forwards them to where their classes are now."""

from statesearch.core.run import Incoming, Links, VisitLog

__all__ = ["Incoming", "Links", "VisitLog"]
