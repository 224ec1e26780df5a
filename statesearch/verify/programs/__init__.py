"""Runs a user's own program against a plugin."""
