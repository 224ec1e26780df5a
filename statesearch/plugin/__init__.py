"""Plugins: `Problem`, `Option`, the hooks, and discovery."""
