"""Seeded choices among the keys and values of a scenario file."""

import random


class Choices(random.Random):
    def some(self, share=0.5, /, **options):
        """Include each key with probability `share`. Its value is one of its choices, or what its function returns."""
        return {key: self.one(choices) for key, choices in options.items() if self.random() < share}

    def one(self, choices):
        return choices() if callable(choices) else self.choice(choices)

    def several(self, make, low, high):
        return [make() for _ in range(self.randint(low, high))]
