"""What the pages show: handlers, templates and translations. Knows nothing of Gradio."""
