/* A made-up mission whose motions have closed forms. Its text kernels are
   tests/fuzz/seeds/kernel.*, and write_kernels.c makes the others. Kilometres, radians, and seconds
   of TDB from START. */
#ifndef TEST_TOY_MISSION_H
#define TEST_TOY_MISSION_H

enum { START = 800000000, LENGTH = 6000, GAP_BEGIN = 2000, GAP_END = 3000 };

enum {
    ROCK = 2999999,   /* at ROCK_PLACE from the Sun */
    PEBBLE = 2999998, /* turned by a binary PCK */
    PROBE = -999,     /* at PROBE_PLACE from ROCK; after LENGTH, at FAR_PLACE from the barycentre */
    SCOUT = -998,     /* the frame of its bus is not its number times 1,000 */
    LANDER = -997,    /* the FK names its frame, which is a quarter turn about X from PROBE's */
    DRONE = -996,     /* its CK has no frame */
    SPRITE = -995,    /* nor has this one's, which ends at the gap */
    FIRST_TRACER = -900 /* less the type of its SPK segment: about Earth, on a line or a circle */
};

#define ROCK_PLACE 3e8, 1e8, 0
#define PROBE_PLACE 10, 0, 10
#define FAR_PLACE 1e9, 0, 0
#define LINE_START 7000, 100, -200
#define LINE_VELOCITY 1, 2, 3
#define CIRCLE_RADIUS 7000.0
#define CIRCLE_RATE 1e-3 /* from X, about Z */
#define SPIN_RATE 1e-3   /* of every CK and binary PCK: from the axes of J2000, about Z */

#endif
