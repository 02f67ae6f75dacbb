"""Squares of the grid, as pairs of x and y."""


def square(message):
    return message.x, message.y


def distance(one, other):
    """C1."""
    return max(abs(one[0] - other[0]), abs(one[1] - other[1]))


def within(at, low, high):
    return low[0] <= at[0] <= high[0] and low[1] <= at[1] <= high[1]


def neighbours(at):
    return [(at[0] + dx, at[1] + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]


def block(at, size):
    return [(at[0] + dx, at[1] + dy) for dx in range(size) for dy in range(size)]


def sign(number):
    return (number > 0) - (number < 0)


def step(at, to):
    """C2."""
    return at[0] + sign(to[0] - at[0]), at[1] + sign(to[1] - at[1])
