"""The result, and for each change its place and its reason."""
