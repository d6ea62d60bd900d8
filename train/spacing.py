"""The same as `seqdemo train spacing`, whose code is in seqdemo/cli/train/spacing.py."""

import sys

from seqdemo.cli import main

if __name__ == "__main__":
    main(["train", "spacing", *sys.argv[1:]])
