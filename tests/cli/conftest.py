from cli.fixtures import cli, folder, plugin, start  # noqa: F401
from plugin.fixtures import uncompiled  # noqa: F401
