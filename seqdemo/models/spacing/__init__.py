"""Tell where Korean text has its spaces. The Spacer that uses this network is in `proofreader`."""
