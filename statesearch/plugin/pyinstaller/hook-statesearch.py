"""Tells PyInstaller of what it cannot see: modules that are imported by name, and data files."""

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

hiddenimports = collect_submodules("statesearch") + collect_submodules("statesearch_plugins")
datas = collect_data_files("statesearch") + copy_metadata("statesearch")
excludedimports = ["llvmlite"]  # it is large, and a frozen program is interpreted
