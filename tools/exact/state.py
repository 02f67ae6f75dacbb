"""What changes during a fight. States are immutable, so that equal ones can be merged."""

from typing import NamedTuple, TypeVar

from tools.exact.case import Case, Combatant, Weapon

T = TypeVar("T")


class Status(NamedTuple):
    """One combatant's part of the state. A count of None never runs out."""

    position: tuple[int, int]
    health: int  # What is left: at 0 it is down. Under S5, Life Points less stun and wounds.
    armour: int | None  # Its durability.
    shield: int | None  # Its durability.
    bullets: int | None
    shots: tuple[int | None, ...]  # For each weapon.
    broken: tuple[bool, ...]  # For each weapon.
    loaded: tuple[int | None, ...]  # N1: for each weapon.
    grit: int
    absent: bool  # N6
    wounds: int = 0
    bonus_ap: int = 0  # F2
    reacted: bool = False  # N7: since its turn last started.
    ap_owed: int = 0  # F15
    turn_damage: int = 0  # F4: the damage taken in this turn that has not yet cost any health.
    was_hit: bool = False  # A6: kept only where armour can wear.
    dead: bool = False


class State(NamedTuple):
    statuses: tuple[Status, ...]
    luck_tokens: tuple[int, ...]  # For each side.
    health_lost: bool = False  # C7: whether anyone has lost health in this turn, even if luck then healed it.

    def of(self, combatant: Combatant) -> Status:
        return self.statuses[combatant.index]

    def with_status(self, combatant: Combatant, status: Status) -> "State":
        return State(_with_item(self.statuses, combatant.index, status), self.luck_tokens, self.health_lost)


def starting_status(combatant: Combatant) -> Status:
    return Status(
        position=combatant.start,
        health=combatant.health,
        armour=combatant.armour.durability,
        shield=combatant.shield.durability,
        bullets=combatant.bullets,
        shots=tuple(weapon.shots for weapon in combatant.weapons),
        broken=tuple(weapon.durability == 0 for weapon in combatant.weapons),
        loaded=tuple(weapon.clip for weapon in combatant.weapons),
        grit=combatant.grit,
        absent=combatant.arrives > 1,
    )


def arrive(state: State, combatant: Combatant) -> State:
    return state.with_status(combatant, state.of(combatant)._replace(absent=False))


def standing(case: Case, state: State) -> list[Combatant]:
    """In listed order, without the absent."""
    return [
        combatant
        for combatant, status in zip(case.combatants, state.statuses, strict=True)
        if status.health and not status.absent
    ]


def standing_sides(case: Case, state: State) -> set[int]:
    """N6: the absent keep their side in the fight."""
    return {combatant.side for combatant in case.combatants if state.of(combatant).health}


def distance(state: State, one: Combatant, other: Combatant) -> int:
    """C1: the larger of the differences in x and y."""
    (x, y), (other_x, other_y) = state.of(one).position, state.of(other).position
    return max(abs(x - other_x), abs(y - other_y))


def is_usable(status: Status, weapon: Weapon) -> bool:
    """C5: it is unbroken and has ammunition."""
    ammunition = status.bullets if weapon.shots is None else status.shots[weapon.slot]
    return not status.broken[weapon.slot] and (weapon.melee or ammunition != 0)


def spend_ammunition(state: State, owner: Combatant, weapon: Weapon) -> State:
    """C4: a ranged attack spends one of the weapon's own shots if it has them, and otherwise a bullet."""
    if (loaded := state.of(owner).loaded[weapon.slot]) is not None:  # N1
        state = set_loaded(state, owner, weapon, loaded - 1)
    status = state.of(owner)
    shots = status.shots[weapon.slot]
    if shots is not None:
        return state.with_status(owner, status._replace(shots=_with_item(status.shots, weapon.slot, shots - 1)))
    if not weapon.melee and status.bullets is not None:
        return state.with_status(owner, status._replace(bullets=status.bullets - 1))
    return state


def is_empty(status: Status, weapon: Weapon) -> bool:
    """N1: it must be reloaded."""
    return status.loaded[weapon.slot] == 0


def set_loaded(state: State, owner: Combatant, weapon: Weapon, attacks: int | None) -> State:
    status = state.of(owner)
    return state.with_status(owner, status._replace(loaded=_with_item(status.loaded, weapon.slot, attacks)))


def break_weapon(state: State, owner: Combatant, weapon: Weapon) -> State:
    status = state.of(owner)
    return state.with_status(owner, status._replace(broken=_with_item(status.broken, weapon.slot, True)))


def may_spend_luck(state: State, combatant: Combatant, use: str) -> bool:
    """P7: its order is to spend luck in this way, and its side has a token."""
    return combatant.orders.luck == use and state.luck_tokens[combatant.side] > 0


def spend_luck(state: State, combatant: Combatant) -> State:
    left = state.luck_tokens[combatant.side] - 1
    return state._replace(luck_tokens=_with_item(state.luck_tokens, combatant.side, left))


def _with_item(items: tuple[T, ...], index: int, item: T) -> tuple[T, ...]:
    return (*items[:index], item, *items[index + 1 :])
