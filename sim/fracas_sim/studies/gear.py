"""What a scenario's gear is worth, and who can craft it (F10)."""

from collections import Counter

from fracas.v1.crafting_pb2 import ItemAppraisal, Recipe, SideAppraisal, Supplies
from fracas.v1.scenario_pb2 import Scenario
from fracas.v1.simulator_pb2 import AppraiseGearRequest, AppraiseGearResponse
from fracas_sim import limits
from fracas_sim.cancelling import Cancel
from fracas_sim.scenario import crafting, defaults
from fracas_sim.scenario.bestiary import Shelf
from fracas_sim.scenario.encounter import BUILT_IN, prepare
from fracas_sim.scenario.problems import Problems, refusal
from fracas_sim.scenario.roster import Seat


def appraise_gear(request: AppraiseGearRequest, cancel: Cancel, shelf: Shelf = BUILT_IN) -> AppraiseGearResponse:
    encounter, response, size = prepare(request, Problems(cancel), shelf), AppraiseGearResponse(), 0
    for number, side in enumerate(encounter.scenario.sides):
        seats = [seat for seat in encounter.seats if seat.side == number]
        workshop, firsts = _Workshop(seats), {seat.path: seat for seat in reversed(seats)}
        appraisal = SideAppraisal(name=defaults.side_name(side, number))
        for owner in sorted(firsts.values(), key=lambda seat: seat.row):
            cancel.check()
            for name, item in crafting.items_of(owner.member):
                if item.HasField("recipe"):
                    appraisal.items.append(valued := workshop.appraise(name, item, owner, encounter.scenario))
                    appraisal.chips += valued.chips * valued.quantity
                    size += valued.ByteSize()
            if size > limits.APPRAISAL_BYTES:
                cause = f"the list of gear and its crafters is over the limit of {limits.APPRAISAL_BYTES:,} bytes"
                raise refusal(cause, "sides")
        response.sides.append(appraisal)
    return response


class _Workshop:
    """One side's crafters and its pooled supplies."""

    def __init__(self, seats: list[Seat]) -> None:
        self._seats, self._supplies = seats, Counter[str]()
        self._crafters: dict[int, list[str]] = {}
        for seat in seats:
            self._supplies.update({field.name: count for field, count in seat.member.supplies.ListFields()})

    def appraise(self, name: str, item: crafting.Item, owner: Seat, scenario: Scenario) -> ItemAppraisal:
        recipe = Recipe()
        recipe.CopyFrom(item.recipe)
        recipe.tech = crafting.tech_level(recipe)
        if recipe.tech not in self._crafters:
            self._crafters[recipe.tech] = [s.label for s in self._seats if crafting.can_craft(s.member, recipe)]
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
