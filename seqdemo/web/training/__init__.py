"""The Train tab's trainings, each in a process of its own."""
