"""The same as `seqdemo train addition`, whose code is in seqdemo/cli/train/addition.py."""

import sys

from seqdemo.cli import main

if __name__ == "__main__":
    main(["train", "addition", *sys.argv[1:]])
