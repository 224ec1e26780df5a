"""Reads the files of the `maze` plugin."""
