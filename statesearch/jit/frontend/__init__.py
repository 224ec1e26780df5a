"""Reads Python source for the translator."""
