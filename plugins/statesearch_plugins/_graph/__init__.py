"""The file formats of the `graph` plugin."""
