"""Random legal scenarios on random maps, and with `blocking` on open ground."""

import functools
import json

import fracas_sim
from referee.squares import block
from support.legal_scenarios import ScenarioGenerator

# The mistakes that a random map makes by chance. Any other error is a failure of the test.
CHANCE_ERRORS = ("can never reach", "is taken", "too small", "inside a wall", "overlaps", "bars no step", "needs cover")
# From a line of the grid: on it, through the centres, either side of 1 mm from those, and anywhere.
OFFSETS = (0, 0, 0, 0, 0.5, 0.5, 0.5009, 0.5012, 0.4992, 0.25, 0.7313)


@functools.cache
def _text(seed):
    generator = MapScenarioGenerator(seed)
    while True:
        text = json.dumps(generator.scenario())
        faults = fracas_sim.validate(text).faults
        if not faults:
            return text
        assert all(any(error in fault.message for error in CHANCE_ERRORS) for fault in faults), faults


def legal_map_scenario(seed):
    return json.loads(_text(seed))


class MapScenarioGenerator(ScenarioGenerator):
    def scenario(self):
        self.width, self.height = self.choice(((12, 9), (9, 9), (7, 6), (16, 3), (5, 12), (14, 11), (40, 4)))
        self.has_estimates = self.random() < 0.5  # Without locks and climbs, the referee can check every way.
        self.has_map, self.is_simple = self.random() < 0.87, not self.has_estimates and self.random() < 0.5
        scenario = super().scenario()
        if not self.has_map:
            scenario["house_rules"]["blocking"] = True
        else:
            del scenario["distance"]
            scenario["house_rules"] |= self.some(0.3, blocking=(False, False, True))
            scenario["map"] = self.map()
        self.place(scenario)
        for number, door in enumerate(scenario.get("map", {}).get("doors", [])):
            if self.random() < 0.25:
                self.make_breakable(door, f"panel {number}", self.choice(scenario["sides"]))
        return scenario

    def square(self):
        return [self.randrange(self.width), self.randrange(self.height)]

    def rectangle(self, extent):
        (x, y), across, down = self.square(), self.randint(0, extent), self.randint(0, extent)
        return {"min": [x, y], "max": [min(self.width - 1, x + across), min(self.height - 1, y + down)]}

    def terrain(self):
        kind = self.choice(("difficult", "cover", "climb")[: 2 + self.has_estimates])
        return {"kind": kind, **self.rectangle(6), **self.ground_keys(kind)}

    def tactics(self):
        return super().tactics() | ({"style": "simple"} if self.is_simple else {})

    def script(self, side, followers):
        *lines, last = super().script(side, followers)
        verbs = ("open door", "close door", "break sight", "hold doorway", "hide")
        for verb in self.sample(verbs, 2):
            when = self.choice((self.when("self"), "enemy is in sight", "self is out of sight"))
            lines.insert(self.randint(0, len(lines)), {"do": verb, "when": when})
        return [*lines, last]

    def member(self):
        member = super().member()
        member.pop("size", None)
        if self.random() < 0.1:  # So that some get up under others, and some are moved into walls.
            effect = self.choice(({"heal": "2"}, {"heal": "2"}, {"push": 4}, {"pull": 4}))
            member["abilities"] = [*member.get("abilities", []), {"when": "turn_starts", "radius": 5, **effect}]
        return member | self.some(0.2, size=(0.5, 2, 2, 2, 3))

    def map(self):
        spec = {"width": self.width, "height": self.height, "walls": [], "windows": [], "doors": []}
        for _ in range(self.randint(1, 3)):
            self.add_partition(spec)
        for _ in range(self.randint(0, 3)):
            self.add_segment(spec, self.choice(("wall", "wall", "wall", "window", "door")), self.loose_line())
        return spec | self.some(0.3, solid=lambda: [self.rectangle(1)])

    def loose_line(self):
        (x, y), length = self.square(), self.randint(1, 3)
        if self.random() < 0.4:  # A diagonal, through centres or between them.
            x += self.choice((0, 0, 0.5))
            return [x, y, x + length, y + self.choice((-length, length))]
        return [round(value + self.uniform(-2, 2), 4) for value in (x, y, x, y)]

    def add_partition(self, spec):
        """A wall right across the map, with openings."""
        is_upright = self.random() < self.width / (self.width + self.height)
        length, room = (self.height, self.width) if is_upright else (self.width, self.height)
        across, slope = self.randrange(1, room) + self.choice(OFFSETS), self.choice((0, 0, 0, 0, 0.1, -0.37))
        kinds = ["wall"] * length
        for _ in range(self.randint(1, 3)):
            along, kind = self.randrange(length), self.choice(("door", "door", "door", "window", "gap"))
            for n in range(along, min(length, along + self.choice((1, 1, 2)))):  # Two doors make a double door.
                kinds[n] = kind
        starts = [n for n in range(length) if n == 0 or kinds[n] != kinds[n - 1] or self.random() < 0.4]
        for start, end in zip(starts, [*starts[1:], length], strict=True):
            ends = [(round(across + slope * n, 4), n) for n in (start, end)]
            self.add_segment(spec, kinds[start], [value for end in ends for value in end[:: 1 if is_upright else -1]])

    def add_segment(self, spec, kind, line):
        if kind == "door":
            door = {"line": line, **self.some(0.4, state=("open", "open", "closed"))}
            if self.has_estimates and self.random() < 0.4:
                door = {"line": line, **self.choice(({"state": "locked"}, {"lock": self.check() | {"advantage": 0}}))}
            spec["doors"].append(door)
        elif kind != "gap":
            spec[f"{kind}s"].append(line)

    def make_breakable(self, door, name, side):
        door["object"] = name
        panel = {"id": name, "traits": ["object"], "health": self.randint(1, 6), "defence": 3, "threshold": 2}
        side["members"].append(panel | ({"speed": 0} if self.rules["turn"] == "move_and_action" else {}))

    def place(self, scenario):
        """Give each member a square of its own, or leave it to its side's area or column."""
        solid = scenario.get("map", {}).get("solid", [])
        taken = {at for area in solid for at in block(area["min"], 2)}
        for k, side in enumerate(scenario["sides"]):
            is_grouped = self.random() < (0.2 if self.has_map else 0.5)
            if is_grouped and self.has_map:
                side["start"] = f"area {k}"
                scenario["map"].setdefault("areas", []).append({"name": side["start"], **self.rectangle(7)})
            for member in side["members"]:
                is_hidden = member.get("state", {}).get("hidden")
                if is_grouped and not is_hidden:
                    member.pop("at", None)
                    continue
                if member.get("state", {}).get("down") and "at" in side["members"][0]:
                    member["at"] = side["members"][0]["at"]
                    continue
                size = max(1, int(member.get("size", 1)))
                squares = [member["at"]] if is_hidden else [self.square() for _ in range(9)]
                member["at"] = next((at for at in squares if taken.isdisjoint(block(at, size))), squares[0])
                taken.update(block(member["at"], size))

    def state(self, member, enemy):
        state = super().state(member, enemy)
        is_plain = not {"held_by", "down", "dead", "left"} & set(state)
        if self.has_map and is_plain and not {"traits", "arrives", "summoned_by"} & set(member):
            state |= self.some(0.15, hidden=(True,))
            member.setdefault("at", self.square())
        return state
