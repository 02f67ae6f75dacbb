"""Text for attacks with weapons."""

from collections.abc import Iterator

from fracas.v1 import replay_pb2 as pb
from fracas_cli.story.dice import format_rolls
from fracas_cli.story.state import StoryState, format_cost, in_brackets


class Attacks(StoryState):
    def attacked(self, attack: pb.Attacked) -> Iterator[str]:
        is_blast = attack.HasField("blast")
        verb = "blasts" if is_blast else "shoots at" if attack.ranged else "swings at"
        if attack.damage and not is_blast:  # There is no roll to hit.
            verb = "shoots" if attack.ranged else "strikes"
        target = attack.target.label + " in cover" * attack.covered + " at long range" * attack.long_range
        notes = in_brackets(
            attack.weapon.name,
            f"{attack.type} damage" if attack.type else "",
            f"{attack.blast} m radius" * is_blast,
            format_cost(attack.ap, attack.actions)
            or "further attack" * (not (attack.granted or self.has_paid_for_test)),
            f"{attack.ammunition_left} left" * attack.HasField("ammunition_left"),
            (f"{attack.loaded} in the clip" if attack.loaded else "clip empty") * attack.HasField("loaded"),
        )
        text = f"{verb} {target}{notes}{format_rolls(attack.damage, self.rules)}."
        if attack.granted:
            yield self.effect_line(text)
        else:
            self.has_paid_for_test = False
            yield self.action_line(text)

    def attack_lost(self, attack: pb.AttackLost) -> Iterator[str]:
        self.has_paid_for_test = False
        notes = in_brackets(attack.weapon.name, format_cost(attack.ap, attack.actions))
        yield self.action_line(f"loses the attack on {attack.target.label}{notes}.")

    def redirected(self, redirect: pb.Redirected) -> Iterator[str]:
        yield self.effect_line(f"is attacked in place of {redirect.instead_of.label}.")
