"""One training run, and a recipe for each task. The command and the Train tab both use them."""
