from plugin.fixtures import cli, edited, uncompiled  # noqa: F401
