"""The parts of a workbook that xlsx.py reads: its cells, and what refers to their texts."""
