"""Draws one fight's value for each choice of the sides' plans."""

from fracas_sim.kernel.accessors import group_of, view_of
from fracas_sim.kernel.compiler.intrinsics import u64, wide_product
from fracas_sim.kernel.compiler.jit import inline, noinline
from fracas_sim.kernel.compiler.vectors import set_at
from fracas_sim.kernel.model.enums import Style
from fracas_sim.kernel.model.plans import CERTAINTY, VALUES, Choice, ChoiceKind
from fracas_sim.kernel.model.state import Combatant, Fight
from fracas_sim.kernel.rng import extract_below, splitmix64


@noinline
def draw_plans(fight: Fight) -> None:
    """It takes nothing from the stream of dice, so fights with different plans can share theirs."""
    now, trials, count = fight.now, fight.trials, len(fight.choices)
    stream = splitmix64(~now.rng_state)
    for number in range(count):
        choice, value = fight.choices[number], 0
        high, low = wide_product(stream ^ choice.key, stream + u64(0xE7037ED1A0B428DB) * choice.key)
        drawn = extract_below(high ^ low, CERTAINTY)[0]
        for i in range(VALUES - 1):
            value += drawn >= choice.cumulative[i]
        for index in range(choice.first, choice.last + 1):
            _apply(fight, choice, choice.settings[value], fight.combatants[index])
        if len(trials.draws) > 0:
            trials.draws[(now.number - trials.first) * count + number] = value


@inline
def _apply(fight: Fight, choice: Choice, setting: float, combatant: Combatant) -> None:
    preferences, orders = fight.extras[combatant.index].preferences, combatant.orders
    if choice.kind == ChoiceKind.USAGE:
        preferences.use_factors[choice.subject] = setting
    elif choice.kind == ChoiceKind.PRIORITY:
        set_at(view_of(fight, choice.subject, group_of(fight, combatant)).priorities, combatant.index, setting)
    elif choice.kind == ChoiceKind.STANCE:
        preferences.stance = preferences.stance if setting < 0 else int(setting)
    elif orders.style == Style.EXTERNAL:  # An agent has orders of its own.
        return
    elif choice.kind == ChoiceKind.FOCUS:
        orders.target = int(setting)
    elif choice.kind == ChoiceKind.ARMOUR:
        orders.armour = int(setting)
    else:
        orders.luck = int(setting)
