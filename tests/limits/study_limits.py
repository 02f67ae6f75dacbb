"""The limits of a study."""

from limit_cases import Case, scenario, study, text
from scenario_limits import entry_of, scenario_of

from fracas_sim import limits
from fracas_sim.formats.writer import write_scenario
from support.helpers import crowd

_WINS = {"win": "at least 1%"}
_HEALTH = "A.*.health"


def _files(count):
    files = {f"{n}.yaml": text(scenario()) for n in range(count)}
    return study(files, check=[{"scenario": name, **_WINS} for name in files])


def _study_of(size):
    sizes = {"usual.yaml": size // 20, "last.yaml": size - 19 * (size // 20)}
    files = {name: write_scenario(scenario_of(own)) for name, own in sizes.items()}
    names = ["usual.yaml"] * 19 + ["last.yaml"]
    return study(files, scenario=None, check=[{"scenario": name, **_WINS} for name in names])


def _variants(count):
    return [{"set": {_HEALTH: 1 + n}} for n in range(count)]


def _axes(count):
    paths = [_HEALTH, "A.*.speed", "A.*.threshold", "A.*.bullets", "A.*.size", "A.*.vigor", "A.*.luck", "distance"]
    return {path: [1, 2] for path in [*paths, "round_limit"][:count]}


def _day(steps, members=1):
    return study(scenario=scenario(crowd(members)), day=["fight"] * steps)


CASES = [
    Case("STUDY_FIGHTS", lambda n: study(fights=n), is_long=True),
    Case("STUDY_FILES", _files, is_heavy=True),
    Case("STUDY_BYTES", _study_of, is_heavy=True),
    Case("PATH_LENGTH", lambda n: study(set={"distance".ljust(n): 2})),
    Case("PATH_LENGTH", lambda n: study(weights=["distance".ljust(n)]), "stats"),
    Case("CHANGES", lambda n: study(add=[{_HEALTH: 1}] * n)),
    Case(
        "SCENARIO_BYTES",
        lambda n: study(scenario=scenario(*[{}] * 128), set={"A.*": "m"}, bestiaries=[entry_of(n // 128 - 3)]),
        "set by one change",
        sizes=(limits.SCENARIO_BYTES, limits.SCENARIO_BYTES + 128),
    ),
    Case("COMPARED_VARIANTS", lambda n: study(compare=_variants(n)), is_heavy=True),
    Case("AXES", lambda n: study(sweep={"vary": _axes(n)}), is_heavy=True),
    Case("AXIS_VALUES", lambda n: study(sweep={"vary": {_HEALTH: f"1..{n}"}}), is_heavy=True),
    Case(
        "REPEATS",
        lambda n: study(
            compare={"variants": _variants(1), "repeat_over": {"distance": f"1..{n[0]}", "A.*.speed": f"1..{n[1]}"}}
        ),
        sizes=((125, 8), (143, 7)),
        is_heavy=True,
    ),
    Case(
        "VARIANTS",
        lambda n: study(sweep={"vary": {"distance": "1..51", _HEALTH: "1..1000"}, "sample": n}),
        is_heavy=True,
    ),
    Case(
        "VARIANTS",
        lambda n: study(compare={"variants": _variants(100), "repeat_over": {"distance": f"1..{n}"}}),
        "with repeats",
        sizes=(499, 500),
        is_long=True,
    ),
    Case("EXPECTATIONS", lambda n: study(check=[variant | _WINS for variant in _variants(n)]), is_heavy=True),
    Case("DAY_STEPS", _day, is_heavy=True),
    Case("MEMBER_STEPS", lambda n: _day(*n), sizes=((10, 200), (23, 87)), is_heavy=True),
    Case("RESTOCKS", lambda n: study(day=["fight", {"stop": {"buy": [{"item": "scrap", "up_to": 1}] * n}}])),
]
