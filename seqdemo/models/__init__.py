"""The networks: layers.py, and a folder a task. Beside each NumPy form lies its Keras form."""
