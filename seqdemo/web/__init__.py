"""The page: what it shows (views), and its two hosts (server and site)."""
