"""A module for each tab: its controls, its wiring and its handlers."""
