"""All arithmetic on positions. The rules and the AI ask `reach.py` about range, walking and visibility."""
