from plugin_fixtures import cli, edited, uncompiled  # noqa: F401
