"""Four tutorials, a file each: run one with `python -m train.tutorials.NAME`."""
