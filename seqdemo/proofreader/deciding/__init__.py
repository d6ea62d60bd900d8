"""Decide each gap that may change. Start with decisions.py."""
