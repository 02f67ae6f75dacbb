"""Packs the choices of the sides' plans."""

import itertools

from fracas_sim.kernel.compiler.structs import resize
from fracas_sim.kernel.model.enums import ArmourOrder, Feature
from fracas_sim.kernel.model.plans import CERTAINTY, VALUES, ChoiceKind
from fracas_sim.kernel.model.state import Fight
from fracas_sim.scenario.plans.choices import Choice


def pack_choices(fight: Fight, choices: list[Choice]) -> None:
    """A choice is packed once for each span of its combatants. The array is new, so no other record shares it."""
    resize(fight, choices=0)
    resize(fight, choices=sum(len(choice.combatants) for choice in choices))
    spans = ((choice, span) for choice in choices for span in choice.combatants)
    for packed, (choice, span) in zip(fight.choices, spans, strict=True):
        packed.kind, packed.subject, packed.first, packed.last = choice.kind.packed, choice.subject, span[0], span[-1]
        packed.key = choice.key
        settings, cumulative = list(choice.kind.settings.values()), list(itertools.accumulate(choice.shares))
        if choice.kind.packed == ChoiceKind.ARMOUR and not fight.setup.features & Feature.THRESHOLDS:
            settings[0] = ArmourOrder.TO_SURVIVE
        packed.settings[: len(settings)], packed.cumulative[:] = settings, [*cumulative, *[CERTAINTY] * VALUES][:VALUES]
