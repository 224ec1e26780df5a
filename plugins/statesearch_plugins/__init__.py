"""The bundled problems. Each uses only the public API of statesearch."""
