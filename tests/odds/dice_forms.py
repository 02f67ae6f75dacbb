"""Each form of dice notation, with the same roll built in icepool."""

import math

from icepool import d


def exploding(faces):
    return d(faces).explode(depth=math.ceil(28 / math.log10(faces)))


def then_exploding(first, faces):
    """A first face that has been rerolled, and then explosions that are not."""
    return first.map({faces: faces + exploding(faces)})


# Functions, so that a test builds only the rolls that it uses.
FORMS = {
    "2d6kh": lambda: d(6).highest(2, 1),
    "2d20kl+1": lambda: d(20).lowest(2, 1) + 1,
    "4d6k3": lambda: d(6).highest(4, 3),
    "4d6kl3": lambda: d(6).lowest(4, 3),
    "5d8dl2": lambda: d(8).highest(5, 3),
    "3d10dh": lambda: d(10).lowest(3, 2),
    "30d4kh12": lambda: d(4).highest(30, 12),
    "3d%kh2": lambda: d(100).highest(3, 2),
    "d%": lambda: d(100),
    "2d6r1": lambda: 2 @ d(6).reroll([1], depth=1),
    "2d6ro<3": lambda: 2 @ d(6).reroll([1, 2], depth=1),
    "1d8r4": lambda: d(8).reroll([4], depth=1),
    "1d4r<=4": lambda: d(4),
    "3d6rr<=2": lambda: 3 @ (d(4) + 2),
    "2d10rr>7": lambda: 2 @ d(7),
    "2d5rr3": lambda: 2 @ d(5).reroll([3], depth="inf"),
    "2*1d6": lambda: d(6) * 2,
    "(1d6+2)×3": lambda: (d(6) + 2) * 3,
    "30-2*(1d4-(1d6+1)*-2)+1d3": lambda: 30 - (d(4) + (d(6) + 1) * 2) * 2 + d(3),
    "12-3d6kh2": lambda: 12 - d(6).highest(3, 2),
    "1d6x+1d8x8": lambda: exploding(6) + exploding(8),
    "3*1d6!": lambda: exploding(6) * 3,
    "2d6r1!": lambda: 2 @ then_exploding(d(6).reroll([1], depth=1), 6),
    "1d6r6!": lambda: then_exploding(d(6).reroll([6], depth=1), 6),
    "1d6!rr<6": lambda: 6 + exploding(6),
    "1d6rr6!": lambda: d(5),
    "2d6!kh": lambda: exploding(6).highest(2, 1),
    "3d8!kl2": lambda: exploding(8).lowest(3, 2),
    "2*3d6r1xkh2+1": lambda: then_exploding(d(6).reroll([1], depth=1), 6).highest(3, 2) * 2 + 1,
    "4d6rr1dl-1d4r4": lambda: (d(5) + 1).highest(4, 3) - d(4).reroll([4], depth=1),
    "(1d8+1d6) fire": lambda: d(8) + d(6),
}
