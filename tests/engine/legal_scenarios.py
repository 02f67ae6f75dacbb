"""Random legal scenarios under random house rules."""

from hypothesis import strategies as st


def some(required=None, **optional):
    return st.fixed_dictionaries(required or {}, optional=optional)


def words(*choices):
    return st.sampled_from(choices)


small = st.integers(0, 6)
tactics = some(
    style=words("simple", "random", "tactical"),
    target=words("nearest", "weakest", "random"),
    sacrifice_armour=words("never", "to_survive", "to_save_health", "always"),
    sacrifice_shield=words("never", "to_survive", "always"),
    sacrifice_weapon=words("never", "on_miss", "to_finish"),
    armour_per_health=small,
)
weapon = some(
    {"damage": words("1d6", "2d4+1", "1d8-2", "1d6+1d4!", "4", "0", "heavy", "2d6-1d4", "5d2")},
    ap=st.integers(1, 13),
    range=st.integers(0, 14),
    reach=small,
    shots=small,
    durability=small,
    attribute=words("speed", "vigor", "luck"),
    advantage=st.integers(-3, 3),
)
member = some(
    count=st.integers(1, 4),
    at=st.lists(st.integers(-15, 15), min_size=2, max_size=2),
    attributes=some(speed=st.integers(-11, 6), vigor=st.integers(-2, 3), luck=small),
    health=st.integers(1, 6),
    threshold=st.integers(1, 10),
    size=words(0.5, 1, 3),
    bullets=small,
    armour=some(reduction=st.integers(0, 3), durability=small),
    shield=some(durability=small),
    weapons=st.lists(weapon, max_size=3),
    tactics=tactics,
)
scenarios = some(
    {
        "sides": st.lists(
            some({"members": st.lists(member, min_size=1, max_size=3)}, tactics=tactics), min_size=2, max_size=4
        ),
        "round_limit": st.integers(1, 8),
    },
    rules=words("wasteland", "flare_fall"),
    house_rules=some(
        order=words("speed", "speed_then_random", "random_side", "listed"),
        exploding_dice=st.booleans(),
        armour_sacrifice=st.booleans(),
        wear=st.booleans(),
        fixed_damage=st.booleans(),
        base_ap=st.integers(0, 16),
        bonus_ap_cap=st.integers(0, 12),
    ),
    distance=st.one_of(st.integers(0, 20), st.just({"min": 2, "max": 15})),
    first=words("Side 1", "Side 2"),
)
