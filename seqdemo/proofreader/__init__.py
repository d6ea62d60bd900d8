"""The Spacer: what it may change in real text and files, and how it explains a change."""
