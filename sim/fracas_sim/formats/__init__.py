"""Reads and writes the YAML and JSON files of scenarios, bestiaries and studies, and the dice and numbers in them."""
