"""Train the judge of typed gaps: put slips into right text, and learn to find them.

labels/ tells the kind of each gap in published text. disguises.py makes that text unfamiliar,
slips.py types it again with slips, and examples.py turns the result into the network's inputs.
"""
