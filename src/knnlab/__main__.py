"""`python -m knnlab` is the `knnlab` command."""

from knnlab.cli import main

if __name__ == "__main__":
    main()
