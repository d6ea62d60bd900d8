"""Start the page: `python app.py`. A Hugging Face Space runs this file too."""

import sys

from seqdemo.cli import main

if __name__ == "__main__":
    main(["serve", *sys.argv[1:]])
