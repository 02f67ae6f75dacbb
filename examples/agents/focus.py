"""A small agent: everyone attacks whoever is likeliest to go down, or else reloads, or walks on through doors.

Start `fracas serve`, and then run `python examples/agents/focus.py [HOST:PORT]`.
"""

import sys

from fracas.v1.agent_pb2 import Action, Briefing, Observation
from fracas_client import Client


def focus(obs: Observation, _briefing: Briefing) -> Action:
    weapons = obs.combatants[obs.actor].weapons
    best = next((slot for slot, weapon in enumerate(weapons) if weapon.usable), -1)  # -1 is fists.
    armed = [a for a in obs.actions if a.weapon == best and obs.combatants[a.target].side != obs.side]
    if attacks := [action for action in armed if action.kind == Action.KIND_ATTACK]:
        return max(attacks, key=lambda action: (action.odds.down, action.odds.health_lost))
    if best >= 0 and weapons[best].HasField("loaded") and not weapons[best].loaded:
        return next((a for a in obs.actions if a.kind == Action.KIND_RELOAD and a.weapon == best), obs.actions[0])
    enemies = [who for who, other in enumerate(obs.combatants) if other.side != obs.side and other.health]
    nearest = min(enemies, key=lambda who: (obs.walking_distances or obs.distances)[who], default=None)
    moves = [action for action in armed if action.kind == Action.KIND_APPROACH and action.target == nearest]
    doors = [action for action in obs.actions if action.kind == Action.KIND_OPEN]  # An approach stops at a shut door.
    return (moves or doors or obs.actions)[0]  # The first action ends the turn, and banks the AP left.


if __name__ == "__main__":
    with Client(*sys.argv[1:2]) as client:
        result = client.play_tournament(["simple", "tactical", focus], pairs=40, seed=1)
    for player in result.players:
        print(f"{player.name:<8} {player.elo.value:5.0f} Elo ({player.elo.low:.0f} to {player.elo.high:.0f})")
