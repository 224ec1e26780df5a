"""Why a search is large or slow."""
