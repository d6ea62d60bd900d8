"""The judge of typed gaps: its network, what it reads, and how it is trained."""
