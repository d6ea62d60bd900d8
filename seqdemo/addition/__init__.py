"""Add two numbers: the question, the two kinds of network, and the Adder."""
