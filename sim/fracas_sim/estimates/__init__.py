"""Estimates: how many fights to play, and the chances, means and difficulty that they give."""
