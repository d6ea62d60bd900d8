"""Label each gap of published text with its kind. A slip is a gap whose kind wants otherwise.

Kiwi's part-of-speech tags, a dictionary and the corpus's own usage make the labels, so they hold
errors. A writer is overruled only where the orthography is certain. Kiwi is needed here only.
"""
