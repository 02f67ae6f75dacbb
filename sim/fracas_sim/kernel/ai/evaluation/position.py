"""The evaluation function: how good a position is for a side. The search calls it at the end of each rollout."""

from fracas_sim.kernel.accessors import group_count
from fracas_sim.kernel.ai.evaluation.groups import refresh_groups
from fracas_sim.kernel.compiler.jit import noinline
from fracas_sim.kernel.compiler.vectors import broadcast, sqrt, total, where
from fracas_sim.kernel.model.enums import ObjectiveKind
from fracas_sim.kernel.model.setup import NONE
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
    refresh_groups(fight)
    lead = strength = broadcast(1e-9)
    for number in range(group_count(fight)):
        group = fight.groups[number]
        each = group.fighting * sqrt(group.threat * group.toughness * group.threshold)
        lead, strength = lead + where(group.side == side, each, -each), strength + each
    score = total(lead) / total(strength)
    for number in range(fight.setup.objective_count):
        objective = fight.setup.objectives[number]
        done = now.round if objective.kind == ObjectiveKind.ROUNDS else now.done[number]
        progress = fight.setup.weights[side].progress_value * done / objective.needed
        score += progress * progress * ((1.0 if objective.side == side else -1.0) - score)
    return score
