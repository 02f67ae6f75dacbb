"""What a scenario's gear is worth, and who can craft it (F10)."""

from collections import Counter

from fracas.v1.crafting_pb2 import ItemAppraisal, Recipe, SideAppraisal, Supplies
from fracas.v1.scenario_pb2 import Scenario
from fracas.v1.simulator_pb2 import AppraiseGearRequest, AppraiseGearResponse
from fracas_sim import limits
from fracas_sim.cancellation import Cancel
from fracas_sim.errors import Problems, invalid_input
from fracas_sim.scenario.bestiary.bestiary import BestiaryChain
from fracas_sim.scenario.prepare import BUILT_IN_BESTIARIES, prepare
from fracas_sim.scenario.resolve import crafting, defaults
from fracas_sim.scenario.resolve.roster import RosterEntry


def appraise_gear(
    request: AppraiseGearRequest, cancel: Cancel, chain: BestiaryChain = BUILT_IN_BESTIARIES
) -> AppraiseGearResponse:
    encounter, response, size = prepare(request, Problems(cancel), chain), AppraiseGearResponse(), 0
    for number, side in enumerate(encounter.scenario.sides):
        roster = [entry for entry in encounter.combatants if entry.side == number]
        appraiser, owners = _Appraiser(roster), {entry.path: entry for entry in reversed(roster)}
        appraisal = SideAppraisal(name=defaults.side_name(side, number))
        for owner in sorted(owners.values(), key=lambda entry: entry.row):
            cancel.check()
            for name, item in crafting.items_of(owner.member):
                if item.HasField("recipe"):
                    appraisal.items.append(appraised := appraiser.appraise(name, item, owner, encounter.scenario))
                    appraisal.chips += appraised.chips * appraised.quantity
                    size += appraised.ByteSize()
            if size > limits.APPRAISAL_BYTES:
                cause = f"the list of gear and its crafters is over the limit of {limits.APPRAISAL_BYTES:,} bytes"
                raise invalid_input(cause, "sides")
        response.sides.append(appraisal)
    return response


class _Appraiser:
    """One side's crafters and its pooled supplies."""

    def __init__(self, roster: list[RosterEntry]) -> None:
        self._roster, self._supplies = roster, Counter[str]()
        self._crafters: dict[int, list[str]] = {}
        for entry in roster:
            self._supplies.update({field.name: count for field, count in entry.member.supplies.ListFields()})

    def appraise(self, name: str, item: crafting.Item, owner: RosterEntry, scenario: Scenario) -> ItemAppraisal:
        recipe = Recipe()
        recipe.CopyFrom(item.recipe)
        recipe.tech = crafting.tech_level(recipe)
        if recipe.tech not in self._crafters:
            self._crafters[recipe.tech] = [s.label for s in self._roster if crafting.can_craft(s.member, recipe)]
        needed = Counter({ingredient: getattr(recipe, ingredient) for ingredient in crafting.INGREDIENTS})
        return ItemAppraisal(
            name=name,
            owner=owner.label,
            quantity=crafting.quantity(item, owner.member),
            recipe=recipe,
            chips=crafting.chips(recipe),
            crafters=self._crafters[recipe.tech],
            lacking=Supplies(**(needed - self._supplies)),
            stopped_by_sunlight=crafting.stopped_by_sunlight(item, scenario),
        )
