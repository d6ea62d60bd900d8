"""The same as `seqdemo train text`, whose code is in seqdemo/cli/train/text.py."""

import sys

from seqdemo.cli import main

if __name__ == "__main__":
    main(["train", "text", *sys.argv[1:]])
