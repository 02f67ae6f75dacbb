"""The dice that random scenarios use."""

DAMAGE = ("1d6", "2d4+1", "1d8-2", "1d6+1d4!", "4", "0", "heavy", "medium", "2d6-1d4", "5d2", "3d8")
AMOUNTS = ("1", "2", "1d3", "1d4-2", "1d2!", "2d6")
STEPS = ("none", "d2", "d4", "d6", "d8", "d12", "d12+d4", "d12+d12")
TABLETOP_DAMAGE = (
    *("2d6kh", "4d4kl3+1", "3d4kh2-2d2kl", "d%-90", "2d6r1", "3d4r1kh2", "1d4x"),
    *("4d3dl", "3d4dh2", "1d6rr<3", "2d6rr>4", "1d4ro<=2!"),
    *("2*1d4", "(1d4+1)*2", "2d6-(1d3-1)", "3*(1d3-1d2)+2", "1d6[fire]", "1d8 cold", "2d4+1 Acid"),
)
TABLETOP_AMOUNTS = ("2d3kl", "1d3r1", "2*1d2-1")
TYPES = ("fire", "cold", "acid", "poison")


def has_label(dice):
    return any(word in dice.lower() for word in TYPES)
