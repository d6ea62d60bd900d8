"""`python -m train.rebuild MODEL`: recipes.py has the commands, and figures.py the last exam."""
