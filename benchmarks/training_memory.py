"""Peak memory of a short training on a corpus, and on ten copies of it."""

import argparse
import os
import subprocess
import sys
import tempfile


def peak_megabytes(script: str, corpus: list[str]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        options = ["--out", f"{folder}/model", "--steps", "20", "--validations", "1"]
        command = [sys.executable, "-m", f"train.{script}", *options, "--corpus", *corpus]
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"This failed: {' '.join(command)}")
    return usage.ru_maxrss / 1000  # Linux counts in kilobytes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus")
    parser.add_argument("--script", choices=["spacing", "text"], default="spacing")
    args = parser.parse_args()
    for copies in (1, 10):
        peak = peak_megabytes(args.script, [args.corpus] * copies)
        print(f"train.{args.script}, {copies} × the corpus: {peak:,.0f} MB", flush=True)


if __name__ == "__main__":
    main()
