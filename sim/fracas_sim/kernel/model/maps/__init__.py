"""The records and the geometry of a map that Python and the kernel share."""
