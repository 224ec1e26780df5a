"""A class for each kind of value. `joins` says how two kinds meet in one variable."""
