"""Scenario builders and assertion helpers for all the tests."""

import json
import subprocess
import time
from pathlib import Path

import pytest

import fracas_sim

ROOT = Path(__file__).resolve().parents[2]
AMBUSH = ROOT / "benchmarks/ambush.yaml"
EVERYTHING = ROOT / "benchmarks/everything.yaml"
CASES = ROOT / "tests/exact/cases"
FROZEN = ROOT / "tests/frozen"  # Scenarios that no change to a shipped bestiary can alter.
EXAMPLES = sorted((ROOT / "examples").glob("*.yaml"))
STUDIES = {file.stem: file for file in sorted((ROOT / "examples/studies").glob("*.yaml"))}

# Never has the AP to do anything.
DUMMY = {"name": "Dummy", "health": 100_000, "threshold": 100_000, "attributes": {"speed": -100}}


def fight(party, foes=DUMMY, tactics="simple", foe_tactics="simple", **top):
    """The text of a scenario in which the party acts first, 1 m from its foes."""
    sides = [
        {"name": name, "tactics": style, "members": members if isinstance(members, list) else [members]}
        for name, style, members in (("Crew", tactics, party), ("Foes", foe_tactics, foes))
    ]
    scenario = {"distance": 1, "first": "Crew", "round_limit": 1, **top, "sides": sides}
    return json.dumps({key: value for key, value in scenario.items() if value is not None}, indent=1)


def armed(damage, ap=10, **weapon):
    """A member with one weapon, which by default it swings once a turn."""
    return {"name": "Hero", "weapons": [{"damage": damage, "ap": ap, **weapon}]}


def crowd(count):
    return {"name": "Extra", "count": count}


def fight_with_odds(percent):
    """The party wins with exactly this chance, and otherwise goes down."""
    foe = {**armed(999), "health": 1, "threshold": 101 - percent}
    return fight(armed("1d100"), foe, house_rules={"exploding_dice": False})


def stalemate(combatants=2, rounds=1000):
    """A fight that nobody can win, with as many attacks as the limits allow."""
    member = {**armed("100d2", ap=1, range=1000), "count": combatants // 2, "speed": 100, "health": 100_000}
    member["threshold"] = 100_000
    return fight(member, member, round_limit=rounds, house_rules={"base_ap": 100})


def events(scenario, kind, **options):
    """The details of each event of one kind."""
    return [getattr(event, kind) for event in fracas_sim.replay(scenario, **options) if event.HasField(kind)]


def validation_errors(scenario):
    verdict = fracas_sim.validate(scenario)
    assert not verdict.valid
    return list(verdict.faults)


def approx_mean(exact, deviation, fights):
    """Within five standard errors."""
    return pytest.approx(exact, abs=5 * deviation / fights**0.5 + (5 / fights if deviation else 1e-9))


def approx_chance(exact, fights):
    return approx_mean(exact, (exact * (1 - exact)) ** 0.5, fights)


def becomes_idle(server):
    """Whether the server stops using the CPU. The work that it was given would take many minutes."""

    def ticks():
        if Path("/proc/self/stat").exists():
            return Path(f"/proc/{server.process.pid}/stat").read_text().split()[13:15]
        return subprocess.check_output(["ps", "-o", "time=", "-p", str(server.process.pid)])

    for _ in range(20):
        before = ticks()
        time.sleep(0.25)
        if ticks() == before:
            return True
    return False
