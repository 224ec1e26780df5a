"""The command line. `main` is in `group`, and each command has a module of its own."""

try:
    from statesearch.cli.group import main
except (KeyboardInterrupt, RuntimeError) as error:
    # Ctrl-C came before `main` could catch it. Python 3.11 wraps it while it makes a class.
    if not isinstance(error.__cause__ or error, KeyboardInterrupt):
        raise
    raise SystemExit(130) from None

__all__ = ["main"]
