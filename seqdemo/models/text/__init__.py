"""Write text: tokens, the networks, sampling, and the Writer."""
