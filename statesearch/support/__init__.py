"""What any program needs: files, text, memory, processes. Nothing here knows of search."""
