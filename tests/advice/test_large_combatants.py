"""A move's square is that of the mover's `at`, however many squares it takes."""

import pytest

import fracas_sim
from fracas.v1.scenario_pb2 import Square


def corridor(ogre, foe):
    return f"""
rules: flare_fall
map: |
  ............
  ............
  ............
progress: {{next: Ogre}}
sides:
  - members: [{{name: Ogre, size: 2, at: [{ogre}, 0], health: 1, weapons: [{{name: club, damage: 50, ap: 3}}]}}]
  - members: [{{name: Foe, at: [{foe}, 0], health: 1, weapons: [{{name: gun, damage: 50, range: 50}}]}}]
"""


@pytest.mark.parametrize(("ogre", "foe"), [(0, 9), (9, 0)])
def test_advice_walks_up_and_attacks_in_either_direction(ogre, foe):
    best = fracas_sim.advise(corridor(ogre, foe), fights=50, effort=0).options[0]
    assert best.description.endswith("then attack Foe with club.")


@pytest.mark.parametrize("square", [(1, 0), (5, 1)])
def test_an_agent_ends_its_move_on_the_square_that_it_gave(square):
    seen = []

    def agent(obs, _briefing):
        seen.append((obs.combatants[0].at.x, obs.combatants[0].at.y))
        return Square(x=square[0], y=square[1]) if len(seen) == 1 else None

    fracas_sim.play_match(agent, corridor(0, 9), fights=1, effort=0)
    assert seen == [(0, 0), square]
