"""`python -m statesearch`."""

from statesearch.cli import main

if __name__ == "__main__":
    main()
