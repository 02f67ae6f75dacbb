"""Text for checks, and for rolls such as damage and initiative."""

from collections.abc import Iterator

from fracas.v1 import replay_pb2 as pb
from fracas.v1.rules_pb2 import HouseRules
from fracas_cli.story.dice import format_dice, format_rolls
from fracas_cli.story.modifiers import difficulty_modifiers
from fracas_cli.story.state import StoryState, in_brackets

# What each check is for, and what to call its success and its failure.
_CHECKS = {
    pb.Checked.PURPOSE_ATTACK: (" to hit", "a hit", "a miss"),
    pb.Checked.PURPOSE_BLAST: (" to dive clear", "half damage", "full damage"),
    pb.Checked.PURPOSE_GRAPPLE: (" to get a grip", "a success", "a failure"),
    pb.Checked.PURPOSE_ESCAPE: (" to escape", "a success", "a failure"),
    pb.Checked.PURPOSE_CLIMB: (" to climb", "a success", "a slip"),
    pb.Checked.PURPOSE_HIDE: (" to hide", "a success", "a failure"),
    pb.Checked.PURPOSE_TASK: (" for the task", "a success", "a failure"),
    pb.Checked.PURPOSE_ABILITY: (" for the ability", "it works", "it fails"),
    pb.Checked.PURPOSE_SAVE: (" to resist", "a success", "a failure"),
    pb.Checked.PURPOSE_CONDITION: (" to shake off a condition", "a success", "a failure"),
    pb.Checked.PURPOSE_DYING: (" to stay alive", "a success", "a failure"),
    pb.Checked.PURPOSE_ITEM: (" to work the weapon", "it works", "it fails"),
    pb.Checked.PURPOSE_LOCK: (" for the lock", "it opens", "it holds"),
    pb.Checked.PURPOSE_MORALE: (" to keep their nerve", "a success", "a failure"),
}
_AMOUNTS = {
    pb.Rolled.PURPOSE_DAMAGE: "Damage",
    pb.Rolled.PURPOSE_HEALING: "Healing",
    pb.Rolled.PURPOSE_EFFORT: "Effort",
    pb.Rolled.PURPOSE_SETBACK: "A setback",
    pb.Rolled.PURPOSE_EXTRA_DAMAGE: "Extra damage",
    pb.Rolled.PURPOSE_SUMMONS: "Number summoned",
}


class Rolls(StoryState):
    def checked(self, check: pb.Checked) -> Iterator[str]:
        if check.purpose == pb.Checked.PURPOSE_DYING:
            yield from self.section("Afterwards")
        purpose, success, failure = _CHECKS.get(check.purpose, ("", "a success", "a failure"))
        against = (
            f"against {check.difficulty}{in_brackets(format_dice(check.opposed), *difficulty_modifiers(check.roll))}"
        )
        outcome = (success if check.success else failure) + self._critical_or_stunt(check)
        yield self.effect_line(f"rolls{purpose}{format_rolls([check.roll], self.rules)} {against}, {outcome}.")

    def _critical_or_stunt(self, check: pb.Checked) -> str:
        if check.critical_failure and self.rules.rolls == HouseRules.ROLLS_STEP_DICE:
            return " on all 1s"
        if check.critical_success or check.critical_failure:
            return f", and a critical {'success' if check.critical_success else 'failure'}"
        return f", with a stunt of {check.stunt}" if check.stunt else ""

    def rolled(self, amount: pb.Rolled) -> Iterator[str]:
        roll = format_rolls([amount.roll, *amount.discarded], self.rules)
        if amount.purpose == pb.Rolled.PURPOSE_INITIATIVE:
            yield from self.section("Initiative")
            yield f"  {self.label}{roll}."
        elif amount.purpose == pb.Rolled.PURPOSE_CONDITION:
            yield f"    Suffers from the condition {amount.name}{roll}."
        else:
            margin = f", plus a margin of {amount.margin}" if amount.margin else ""
            yield f"      {_AMOUNTS.get(amount.purpose, 'A roll')}{roll}{margin}."

    def fumbled(self, fumble: pb.Fumbled) -> Iterator[str]:
        if fumble.HasField("ally"):
            yield self.effect_line(f"fumbles, and hits {fumble.ally.label} instead!")
        else:
            yield self.effect_line(f"fumbles, and the {fumble.weapon.name} breaks!")
