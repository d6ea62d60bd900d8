"""All that only makes the networks quick. It knows none of them."""
