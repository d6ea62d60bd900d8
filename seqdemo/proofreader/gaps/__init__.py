"""Find the gaps that may change: layout.py finds all, and rules.py takes some away."""
