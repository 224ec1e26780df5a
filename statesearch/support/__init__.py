"""What any program needs of its machine. Nothing here knows of search."""
