"""Open the laboratory in a browser. This is `knnlab serve`, and takes the same options."""

import sys

from knnlab.cli import main

if __name__ == "__main__":
    main(["serve", *sys.argv[1:]])
