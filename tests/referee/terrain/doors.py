"""Doors (M4)."""


def door_in_reach(fight, who, name):
    (door,) = (door for door in fight.field.doors if door.name == name)
    assert any(door.number in fight.field.plan.doors_at(at) for at in fight.field.squares(who)), "it is not at the door"
    return door


def change_door(fight, who, door, state):
    """`who` opened or closed it, or is its object and has just gone down."""
    fight.expect("door_changed", who, door=door.number, name=door.name, state=state, broken=who is door.object)
    door.state = state
