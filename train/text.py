"""The same as `seqdemo train text`, whose Task is in seqdemo/models/text/task.py."""

import sys

from seqdemo.cli import main

if __name__ == "__main__":
    main(["train", "text", *sys.argv[1:]])
