"""Collects the log's dice and modifiers into `Roll` messages."""

from collections.abc import Iterable

from fracas.v1.replay_pb2 import Die, Modifier, Roll


class RollBuilder:
    """Dice become a roll, and an event takes the rolls, with the modifiers that were logged before them."""

    def __init__(self) -> None:
        self._dice: list[Die] = []
        self._rolls: list[Roll] = []
        self._modifiers: list[Modifier] = []

    def add_die(self, faces: int, face: int, exploded: bool, rerolled: bool) -> None:
        self._dice.append(Die(faces=faces, face=face, exploded=exploded, rerolled=rerolled, dropped=rerolled))

    def keep_one(self, count: int, face: int, subtracted: bool) -> None:
        """Of the last dice, the first that shows this face."""
        dice = self._dice[len(self._dice) - count :]
        kept = next((die for die in dice if die.face == face), None)
        for die in dice:
            die.dropped, die.subtracted = die is not kept, subtracted

    def close_term(self, count: int, keep: int, factor: int) -> None:
        """The last `count` dice are one term, each with its reroll and its explosions."""
        chains: list[list[Die]] = []
        for die in reversed(self._dice):
            if not (die.exploded or die.rerolled):
                if len(chains) == count:
                    break
                chains.append([])
            chains[-1].append(die)
        chains.reverse()
        ranked = sorted(chains, key=lambda chain: -keep * sum(die.face for die in chain if not die.rerolled))
        for place, chain in enumerate(ranked):
            for die in chain:
                die.dropped, die.subtracted = die.rerolled or place >= (abs(keep) or count), factor < 0
                if abs(factor) != 1:
                    die.multiplier = abs(factor)

    def take_dice(self) -> list[Die]:
        dice, self._dice = self._dice, []
        return dice

    def close_roll(self, bonus: int, total: int) -> None:
        self._rolls.append(Roll(dice=self.take_dice(), bonus=bonus, total=total))

    def add_modifier(self, modifier: Modifier) -> None:
        self._modifiers.append(modifier)

    def take_modifiers(self) -> list[Modifier]:
        modifiers, self._modifiers = self._modifiers, []
        return modifiers

    def take_rolls(self, kept: int | None = None, others: Iterable[Modifier] = ()) -> list[Roll]:
        """Whatever of a bonus no modifier explains is the flat part of its dice."""
        rolls, self._rolls, modifiers = self._rolls, [], [*self.take_modifiers(), *others]
        if rolls:
            next(roll for roll in rolls if kept in (None, roll.total)).kept = True
        for roll in rolls:
            if flat := roll.bonus - sum(one.amount for one in modifiers if one.kind == Modifier.KIND_BONUS):
                roll.modifiers.add(source=Modifier.SOURCE_BASE, kind=Modifier.KIND_BONUS, amount=flat)
            roll.modifiers.extend(modifiers)
        return rolls


def on_damage(modifiers: Iterable[Modifier]) -> list[Modifier]:
    """For a damage roll: added damage is a bonus, and what would make it harder to hit comes off."""
    signs = {Modifier.KIND_DAMAGE: 1, Modifier.KIND_DIFFICULTY: -1}
    return [
        Modifier(source=one.source, name=one.name, kind=Modifier.KIND_BONUS, amount=signs[one.kind] * one.amount)
        if one.kind in signs
        else one
        for one in modifiers
    ]
