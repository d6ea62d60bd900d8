"""One training run, and a recipe for each task. train/ and the Train tab both use them."""
