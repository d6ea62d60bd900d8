"""Put the spaces back into Korean text: tags, rules, the network, and the Spacer."""
