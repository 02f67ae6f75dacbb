"""From text to a `Scenario` message, checked, and packed for the kernel. Private, and free of numba."""
