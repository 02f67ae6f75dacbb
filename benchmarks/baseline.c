/* The speed to beat: one kind of fight, written for nothing else, in plain C on one core.
 * Two sides, `wasteland` rules, `simple` tactics, both sacrifice orders at `to_survive`.
 * Usage: baseline FIGHTS < ROSTER, where timing.py writes the roster from a scenario file. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MAX_COMBATANTS = 256, ROUND_LIMIT = 50, BONUS_CAP = 5 };

typedef struct { int dice, faces, flat, ap, range, ranged; } Weapon;
typedef struct { int side, speed, threshold, reduction, weapons; Weapon weapon[4]; } Stats;
typedef struct { int x, y, health, armour, shield, bullets, bonus, was_hit; } Combatant;

static const Weapon FISTS = {1, 4, 0, 3, 1, 0};
static Stats stats[MAX_COMBATANTS];
static Combatant start[MAX_COMBATANTS], combatants[MAX_COMBATANTS];
static int count, side_begins[3], standing[2], order[2][MAX_COMBATANTS];
static uint64_t stream;
static long attacks;

static inline uint64_t draw(void) { /* wyrand */
    stream += 0xa0761d6478bd642fULL;
    __uint128_t wide = (__uint128_t)stream * (stream ^ 0xe7037ed1a0b428dbULL);
    return (uint64_t)(wide >> 64) ^ (uint64_t)wide;
}
static inline int die(int faces) { return 1 + (int)(((draw() >> 32) * faces) >> 32); }
static inline int min(int a, int b) { return a < b ? a : b; }
static inline int max(int a, int b) { return a > b ? a : b; }
static inline int distance(const Combatant *a, const Combatant *b) { return max(abs(a->x - b->x), abs(a->y - b->y)); }

static inline int roll(const Weapon *w) {
    int total = w->flat;
    for (int n = 0; n < w->dice; n++)
        for (int face = w->faces; face == w->faces; total += face) face = die(w->faces);
    return total;
}

static inline int nearest(const Combatant *me, int side) {
    int best = INT32_MAX;
    for (int j = side_begins[side]; j < side_begins[side + 1]; j++)
        best = min(best, (combatants[j].health <= 0) << 29 | distance(me, &combatants[j]) << 8 | j);
    return best & 255;
}

/* Returns the damage left over toward the next threshold. */
static inline int strike(int target, int damage, int melee, int tally) {
    Combatant *t = &combatants[target];
    const Stats *s = &stats[target];
    int shielded = melee && t->shield;
    damage = max(0, damage - (t->armour ? s->reduction : 0) - shielded);
    int excess = tally + damage - (t->health * s->threshold - 1);
    if (excess > 0 && excess <= t->armour) t->armour -= excess, damage -= excess;
    else if (excess > 0 && shielded) t->shield = damage = 0;
    t->was_hit = 1;
    t->health -= (tally + damage) / s->threshold;
    return (tally + damage) % s->threshold;
}

static inline void turn(int actor) {
    Combatant *me = &combatants[actor];
    const Stats *s = &stats[actor];
    int ap = 10 + s->speed + me->bonus, foe = !s->side, target = nearest(me, foe), tally = 0;
    for (;;) {
        const Weapon *w = &FISTS;
        for (int k = s->weapons; k--;)
            if (!s->weapon[k].ranged || me->bullets) w = &s->weapon[k];
        Combatant *t = &combatants[target];
        int metres = min(ap, distance(me, t) - w->range);
        if (metres > 0) {
            me->x += max(-metres, min(metres, t->x - me->x));
            me->y += max(-metres, min(metres, t->y - me->y));
            ap -= metres;
        }
        if (ap < w->ap) break;
        ap -= w->ap, me->bullets -= w->ranged, attacks++;
        tally = strike(target, roll(w), !w->ranged, tally);
        if (t->health > 0) continue;
        if (!--standing[foe]) break;
        target = nearest(me, foe), tally = 0;
    }
    me->bonus = min(ap, BONUS_CAP);
}

/* Returns the round in which the fight ended. */
static int fight(void) {
    const int *turns = order[draw() & 1];
    memcpy(combatants, start, count * sizeof *combatants);
    standing[0] = side_begins[1], standing[1] = count - side_begins[1];
    for (int round = 1; round <= ROUND_LIMIT; round++)
        for (int k = 0; k < count; k++) {
            if (combatants[turns[k]].health > 0) turn(turns[k]);
            if (!standing[0] || !standing[1]) return round;
        }
    return ROUND_LIMIT;
}

static void read_roster(void) {
    Stats *s = stats;
    Combatant *b = start;
    for (; count < MAX_COMBATANTS && scanf("%d%d%d%d%d%d%d%d%d%d%d", &s->side, &s->speed, &s->threshold, &s->reduction,
           &b->x, &b->y, &b->health, &b->armour, &b->shield, &b->bullets, &s->weapons) == 11; s++, b++) {
        for (Weapon *w = s->weapon; w < s->weapon + s->weapons; w++)
            if (scanf("%d%d%d%d%d%d", &w->dice, &w->faces, &w->flat, &w->ap, &w->range, &w->ranged) != 6) exit(2);
        side_begins[s->side + 1] = ++count;
    }
    for (int lead = 0; lead < 2; lead++)
        for (int k = 0; k < count; k++) { /* stable insertion by Speed */
            int who = (k + side_begins[lead]) % count, at = k, *o = order[lead];
            for (; at && stats[o[at - 1]].speed < stats[who].speed; at--) o[at] = o[at - 1];
            o[at] = who;
        }
}

int main(int argc, char **argv) {
    if (argc != 2) return fputs("usage: baseline FIGHTS < ROSTER\n", stderr), 2;
    static long down[MAX_COMBATANTS], bullets[MAX_COMBATANTS], armour[MAX_COMBATANTS];
    long fights = atol(argv[1]), wins = 0, rounds = 0;
    read_roster();
    clock_t began = clock();
    for (long n = 0; n < fights; n++) {
        stream = n * 0x9e3779b97f4a7c15ULL, stream = draw();
        rounds += fight();
        wins += !standing[1];
        for (int i = 0; i < count; i++) {
            Combatant *b = &combatants[i];
            down[i] += b->health <= 0;
            bullets[i] += start[i].bullets - b->bullets;
            armour[i] += start[i].armour - b->armour + (b->was_hit && b->armour && die(6) == 1);
        }
    }
    double f = fights, seconds = (double)(clock() - began) / CLOCKS_PER_SEC;
    printf("{\"seconds\": %g, \"win\": %g, \"rounds\": %g, \"attacks\": %g, \"members\": [", seconds, wins / f, rounds / f, attacks / f);
    for (int i = 0; i < count; i++)
        printf("%s{\"down\": %g, \"bullets_spent\": %g, \"armour_lost\": %g}", i ? ", " : "", down[i] / f, bullets[i] / f, armour[i] / f);
    puts("]}");
}
