from plugin.fixtures import cli  # noqa: F401
