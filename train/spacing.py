"""The same as `seqdemo train spacing`, whose Task is in seqdemo/proofreader/task.py."""

import sys

from seqdemo.cli import main

if __name__ == "__main__":
    main(["train", "spacing", *sys.argv[1:]])
