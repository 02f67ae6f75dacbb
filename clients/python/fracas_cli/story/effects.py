"""Text for what happens to a combatant: damage, healing, conditions and the like."""

from collections.abc import Iterator

from fracas.v1 import replay_pb2 as pb
from fracas.v1.rules_pb2 import HouseRules
from fracas.v1.scenario_pb2 import Morale
from fracas_cli.story.state import StoryState, format_square, in_brackets, pluralise

_COUNTED_IN_HEALTH = (pb.Rolled.PURPOSE_CONDITION, pb.Rolled.PURPOSE_SETBACK)


class Effects(StoryState):
    def damaged(self, hit: pb.Damaged) -> Iterator[str]:
        self.combatant.health = hit.health
        stopped = in_brackets(
            self._format_susceptibility(hit),
            f"{hit.soaked} soaked by cover" if hit.soaked else "",
            f"{hit.reduced} stopped" if hit.reduced else "",
        )
        if not hit.damage:
            yield self.effect_line(f"takes no damage{stopped}.")
        elif self.rules.harm == HouseRules.HARM_THRESHOLD:
            yield self.effect_line(self._format_threshold_damage(hit, stopped))
        else:
            tracks = {f"{hit.stun} stun": hit.stun, pluralise(hit.wounds, "wound"): hit.wounds}
            tracks[f"{hit.shock} shock"] = hit.shock
            taken = " and ".join(text for text, points in tracks.items() if points) or hit.damage
            left = f", leaving {self.format_health(hit.health)}" if hit.health_lost else ""
            yield self.effect_line(f"takes {taken}{stopped}{left}.")

    def _format_susceptibility(self, hit: pb.Damaged) -> str:
        if hit.immune:
            return f"immune to {hit.type}"
        if hit.resisted == hit.vulnerable:
            return f"resistance and vulnerability to {hit.type} cancel" * hit.resisted
        scaled, cause = ("halved", "resists") if hit.resisted else ("doubled", "vulnerable to")
        return f"{scaled}: " * (self.rules.rolls != HouseRules.ROLLS_D12) + f"{cause} {hit.type}"

    def _format_threshold_damage(self, hit: pb.Damaged, stopped: str) -> str:
        loss = f"loses {hit.health_lost} health, leaving {hit.health}"
        if self.previous.rolled.purpose in _COUNTED_IN_HEALTH:
            return f"{loss}{stopped}."
        line = f"takes {hit.damage}{stopped}" + (f" and {loss}" if hit.health_lost else "")
        if hit.carried and hit.health:
            line += f"; {hit.carried} of {hit.threshold or self.combatant.threshold} toward a threshold"
        return f"{line}."

    def downed(self, _down: pb.Downed) -> Iterator[str]:
        fall = "is incapacitated" if self.rules.harm == HouseRules.HARM_HEALTH_AND_GRIT else "goes down"
        yield self.effect_line(f"{'is destroyed' if self.combatant.object else fall}!")

    def killed(self, _death: pb.Killed) -> Iterator[str]:
        yield self.effect_line("dies!")

    def healed(self, healing: pb.Healed) -> Iterator[str]:
        yield self.effect_line(f"regains {healing.amount}{self._update_health(healing.health)}.")

    def revived(self, revival: pb.Revived) -> Iterator[str]:
        moved = f"gets up at {format_square(revival.at)}, and " * revival.HasField("at")
        yield self.effect_line(f"{moved}is back in the fight!")

    def grit_lost(self, loss: pb.GritLost) -> Iterator[str]:
        yield self.effect_line(f"loses 1 grit, leaving {loss.grit}.")

    def grappled(self, grapple: pb.Grappled) -> Iterator[str]:
        if grapple.HasField("weapon"):
            yield self.effect_line(f"loses the {grapple.weapon.name} to {grapple.by.label}.")
        else:
            yield self.effect_line(f"is held by {grapple.by.label}.")

    def released(self, _release: pb.Released) -> Iterator[str]:
        yield self.effect_line("is no longer held.")

    def hid(self, _hiding: pb.Hid) -> Iterator[str]:
        yield self.effect_line("is hidden.")

    def revealed(self, _sighting: pb.Revealed) -> Iterator[str]:
        yield self.effect_line("is no longer hidden.")

    def shoved(self, shove: pb.Shoved) -> Iterator[str]:
        yield self.effect_line(f"is forced {shove.metres} m to {format_square(shove.to)}.")

    def ap_granted(self, grant: pb.ApGranted) -> Iterator[str]:
        if grant.actions or self.rules.turn != HouseRules.TURN_ACTION_POINTS:
            gain = f"{pluralise(grant.actions, 'action')} {'at once' if grant.at_once else 'for their next turn'}"
        else:
            gain = f"{grant.ap} {'AP at once' if grant.at_once else 'bonus AP'}"
        yield self.effect_line(f"gains {gain}.")

    def aim_ended(self, _end: pb.AimEnded) -> Iterator[str]:
        yield self.effect_line("is no longer aiming.")

    def morale_broken(self, morale: pb.MoraleBroken) -> Iterator[str]:
        outcome = "will fight no more" if morale.outcome == Morale.OUTCOME_SURRENDER else "looks for a way out"
        yield self.action_line(f"loses their nerve, and {outcome}!")

    def condition_gained(self, condition: pb.ConditionGained) -> Iterator[str]:
        lasts = f" for {pluralise(condition.turns, 'turn')}" if condition.HasField("turns") else ""
        yield self.effect_line(f"gains the condition {condition.name}{lasts}{self._update_health(condition.health)}.")

    def condition_ended(self, condition: pb.ConditionEnded) -> Iterator[str]:
        yield self.effect_line(f"loses the condition {condition.name}{self._update_health(condition.health)}.")

    def _update_health(self, health: int) -> str:
        """Record the combatant's health, and return a phrase for it if it has changed."""
        before, self.combatant.health = self.combatant.health, health
        return f", and has {self.format_health(health)}" if health != before else ""

    def progressed(self, progress: pb.Progressed) -> Iterator[str]:
        yield self.effect_line(f"brings {progress.name} to {progress.done} of {progress.needed}.")
