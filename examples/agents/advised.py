"""An agent that only follows advice: fracas tournament tactical examples/agents/advised.py:advised --sprt"""

import fracas_sim
from fracas.v1.agent_pb2 import Action, Briefing, Observation


def advised(obs: Observation, briefing: Briefing) -> Action:
    """Take the first action of the best option, and ask again after it. With no effort, no plans are searched."""
    if len(obs.actions) == 1:
        return obs.actions[0]
    scenario = fracas_sim.export_observation(obs, briefing).scenario
    return fracas_sim.advise(scenario, precision=0.05, max_options=4, effort=0).options[0].actions[0]
