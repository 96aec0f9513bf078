"""`python -m lncloc_core` is the `lncloc` command."""

from lncloc_core.cli.main import main

if __name__ == "__main__":
    main()
