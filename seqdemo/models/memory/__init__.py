"""Remember a letter across many digits: the task that shows why gates exist."""
