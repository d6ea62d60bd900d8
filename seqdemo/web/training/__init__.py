"""The Train tab's trainings. Each has a process of its own, or on the static site a worker."""
