"""Plugins: `Problem`, `Source`, the hooks, and discovery."""
