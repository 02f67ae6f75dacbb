"""Text for abilities, reactions and summons."""

from collections.abc import Iterator

from fracas.v1 import replay_pb2 as pb
from fracas.v1.abilities_pb2 import Ability
from fracas_cli.story.dice import format_dice
from fracas_cli.story.state import StoryState, format_cost, format_square, in_brackets, pluralise

# The event does not say whom the trigger happened to, so these must fit the owner, an ally and an enemy.
_MOMENTS = {
    Ability.WHEN_TURN_STARTS: "As the turn starts, ",
    Ability.WHEN_TURN_ENDS: "As the turn ends, ",
    Ability.WHEN_ROUND_STARTS: "As the round starts, ",
    Ability.WHEN_ROUND_ENDS: "As the round ends, ",
    Ability.WHEN_ATTACKS: "Before an attack, ",
    Ability.WHEN_IS_ATTACKED: "Before an attack, ",
    Ability.WHEN_ROLLS: "After the attack, ",
    Ability.WHEN_CRITICAL: "On the critical, ",
    Ability.WHEN_HITS: "On the hit, ",
    Ability.WHEN_IS_HIT: "On the hit, ",
    Ability.WHEN_HALF_HEALTH: "At half health, ",
    Ability.WHEN_GOES_DOWN: "After the fall, ",
    Ability.WHEN_DROPS: "After the fall, ",
    Ability.WHEN_ENEMY_ENTERS: "As an enemy comes near, ",
    Ability.WHEN_ENEMY_LEAVES: "As an enemy moves away, ",
}


class Abilities(StoryState):
    _last_ability_round = 0

    def ability_used(self, use: pb.AbilityUsed) -> Iterator[str]:
        self._last_ability_round = self.event.round
        if use.when == Ability.WHEN_ROUND_STARTS:
            yield from self.round_section()
        on_another = use.HasField("target") and use.target.index != self.event.combatant.index
        target = f" on {use.target.label}" * on_another
        notes = in_brackets(
            _format_reaction_cost(use) if use.reaction else format_cost(use.ap, use.actions),
            f"{pluralise(use.uses_left, 'use')} left" * use.HasField("uses_left"),
            f"{use.energy_left} energy left" * use.HasField("energy_left"),
        )
        if not use.passive:
            yield f"    Uses {use.name}{target}{notes}."
        elif use.free_attack:
            yield f"    As {use.target.label} moves away, {self.label} takes a free attack{notes}."
        else:
            owner = f"{self.label}'s {use.weapon.name}" if use.HasField("weapon") else self.label
            verb = "reacts with" if use.reaction else "sets off"
            yield f"    {_MOMENTS.get(use.when, '')}{owner} {verb} {use.name}{target}{notes}."

    def recharge_rolled(self, recharge: pb.RechargeRolled) -> Iterator[str]:
        outcome = "it is ready again" if recharge.success else "not yet"
        yield self.action_line(f"rolls to recharge {recharge.name}: {format_dice([recharge.die])}, {outcome}.")

    def arrived(self, arrival: pb.Arrived) -> Iterator[str]:
        """Reinforcements come before any ability of their round, so whoever comes later has been summoned."""
        self.combatant.absent = False
        state = f"at {format_square(arrival.at)} with {self.format_health(self.combatant.health)}"
        if self._last_ability_round == self.event.round:
            yield self.effect_line(f"is summoned, and stands {state}.")
        else:
            yield from self.round_section()
            yield f"  {self.label} arrives {state}."


def _format_reaction_cost(use: pb.AbilityUsed) -> str:
    return f"{use.ap} AP from their next turn" if use.ap else "their reaction"
