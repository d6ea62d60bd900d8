"""Training scripts: run one with `python -m train.NAME --help`."""
