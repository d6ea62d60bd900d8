"""The same as `seqdemo train addition`, whose Task is in seqdemo/models/addition/task.py."""

import sys

from seqdemo.cli import main

if __name__ == "__main__":
    main(["train", "addition", *sys.argv[1:]])
