"""Maps: from a `Map` message to the squares, steps and starting places that the kernel plays on."""
