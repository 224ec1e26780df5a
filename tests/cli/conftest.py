from cli.fixtures import cli, folder, plugin, start  # noqa: F401
