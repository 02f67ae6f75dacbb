"""Parts of the generators of random scenarios."""
