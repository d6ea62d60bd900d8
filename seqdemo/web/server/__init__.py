"""The Gradio page and API, built from the description in `views`."""
