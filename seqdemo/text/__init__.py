"""Write text: tokens, the network, sampling, and the Writer."""
