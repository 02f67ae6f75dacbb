"""The end of an aim under action points (F13)."""


def end_aim(fight, who):
    if who.aiming_at:
        fight.expect("aim_ended", who)
        who.aiming_at = None


def check_aims(fight):
    for who in fight.combatants:
        target = who.aiming_at
        if target and (who.down or target.down or target.hidden or not fight.field.reaches(who, target)):
            end_aim(fight, who)
