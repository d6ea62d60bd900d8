"""Add two numbers: the question, the three kinds of network, and the Adder."""
