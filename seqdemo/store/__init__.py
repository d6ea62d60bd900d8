"""Model folders: find, open, save and publish them."""
