"""The network that weighs a typed gap. `proofreader` makes its inputs; train/judge trains it."""
