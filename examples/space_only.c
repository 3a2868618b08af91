/* A host's own f32 loop, 8.18 kpc from the origin: a probe flies 100 km with the eye behind it.
   The host keeps floats in render space, and takes each exact shift of the floating origin. */
#include <vernier/space.h>

#include <math.h>
#include <stdio.h>

int main(void)
{
    vn_pos start, eye, shift, arrived;
    if (vn_pos_parse("8.18 kpc,0,0", &start, NULL))
        return 1;
    vn_origin origin = vn_origin_at(&start);
    double at[3];
    vn_origin_to_render(&origin, &start, at);
    float probe = (float)at[0], naive = (float)vn_fixed_to_double(start.axis[0]),
          naive_start = naive;
    for (int step = 0; step < 400000; step++) {
        probe += 0.25F;
        naive += 0.25F;
        if (vn_origin_to_world(&origin, (double[]){probe - 10, 0, 0}, &eye, NULL) ||
            vn_origin_follow(&origin, &eye, &shift, NULL))
            return 1;
        probe -= (float)vn_fixed_to_double(shift.axis[0]);
    }
    if (vn_origin_to_world(&origin, (double[]){probe, 0, 0}, &arrived, NULL))
        return 1;
    vn_pos_delta(&arrived, &start, at);
    printf("It flew %.3f m in %llu generations; in plain floats it flew %.3f m\n", at[0],
           (unsigned long long)origin.generation, naive - naive_start);
    return fabs(at[0] - 100000) > 0.001;
}
