"""Who may hide, and who is revealed (G2 and M4)."""


def _watchers(fight, who):
    return [enemy for enemy in fight.enemies(who) if enemy.is_standing]


def is_out_of_sight(fight, who):
    return fight.has_map and not any(fight.field.reaches(enemy, who) for enemy in _watchers(fight, who))


def can_hide(fight, who):
    if who.down or any(fight.field.reaches(enemy, who, 2) for enemy in _watchers(fight, who)):
        return False
    return bool(fight.ground("cover", who.at)) or is_out_of_sight(fight, who)


def reveal(fight, combatants):
    fight.expect_each("revealed", [who for who in combatants if who.hidden])
    for who in combatants:
        who.hidden = False


def reveal_exposed(fight):
    reveal(fight, [who for who in fight.combatants if who.hidden and not can_hide(fight, who)])
