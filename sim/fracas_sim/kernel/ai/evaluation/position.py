"""The evaluation function: how good a position is for a side. The search calls it at the end of each rollout."""

import math

from fracas_sim.kernel.accessors import is_fighting
from fracas_sim.kernel.ai.evaluation.threat import threat_of
from fracas_sim.kernel.compiler.jit import noinline
from fracas_sim.kernel.model.enums import ObjectiveKind
from fracas_sim.kernel.model.setup import ARMOUR, NONE
from fracas_sim.kernel.model.state import Fight


@noinline
def evaluate(fight: Fight, side: int) -> float:
    """From 1 for a win to -1 for a loss.

    In between, a combatant's strength is the square root of its threat times the damage that it can take, as in
    Lanchester's square law. Progress on an objective moves the result toward a win for its side.
    """
    now = fight.now
    if now.winner != NONE:
        return 1.0 if now.winner == side else -1.0
    if now.out_of_time or now.by_objective:
        return 0.0
    lead, total = 0.0, 1e-9
    for who in range(fight.setup.count):
        combatant = fight.combatants[who]
        if is_fighting(fight, combatant):
            armour = max(0, combatant.durability[ARMOUR]) * fight.setup.armour_sacrifice
            strength = math.sqrt(threat_of(fight, combatant) * (combatant.health * combatant.threshold + armour))
            lead, total = lead + (strength if combatant.side == side else -strength), total + strength
    score = lead / total
    for number in range(fight.setup.objective_count):
        objective = fight.setup.objectives[number]
        done = now.round if objective.kind == ObjectiveKind.ROUNDS else now.done[number]
        progress = fight.setup.weights[side].progress_value * done / objective.needed
        score += progress * progress * ((1.0 if objective.side == side else -1.0) - score)
    return score
