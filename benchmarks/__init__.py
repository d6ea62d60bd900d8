"""The commands behind the figures in docs/results.md. Run them on a quiet machine."""
