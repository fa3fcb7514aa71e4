#include "mesh/angle.h"

#define RIGHT_ANGLE_TOLERANCE 1e-15

/* Terms of a power series up to the first of these orders need more digits than a double has. */
enum { LAST_WIDE_ORDER = 7, LAST_ORDER = 21 };

static tt_wide right_angles(double count)
{
    const tt_wide right_angle = {0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};
    return tt_wide_multiply(right_angle, tt_wide_of(count));
}

tt_wide tt_angle_of(double radians)
{
    const tt_wide angle = tt_wide_of(radians);
    const tt_wide nearest = right_angles(round(radians / M_PI_2));
    return fabs(tt_wide_subtract(angle, nearest).head) <= RIGHT_ANGLE_TOLERANCE ? nearest : angle;
}

/* From the square of x, up to pi/4: cos(x) if `order` is even, and sin(x) / x if it is odd. */
static tt_wide power_series(tt_wide square, int order)
{
    double rest = 1;
    for (; order > LAST_WIDE_ORDER; order -= 2) {
        rest = 1 - square.head / (order * (order - 1)) * rest;
    }
    tt_wide sum = tt_wide_of(rest);
    for (; order > 1; order -= 2) {
        const tt_wide factor = tt_wide_divide(square, tt_wide_of(order * (order - 1)));
        sum = tt_wide_subtract(tt_wide_of(1), tt_wide_multiply(factor, sum));
    }
    return sum;
}

void tt_angle_trig(tt_wide angle, double trig[2])
{
    const double quarters = round(angle.head / M_PI_2);
    const tt_wide rest = tt_wide_subtract(angle, right_angles(quarters));
    const tt_wide square = tt_wide_multiply(rest, rest);
    trig[0] = power_series(square, LAST_ORDER - 1).head;
    trig[1] = tt_wide_multiply(rest, power_series(square, LAST_ORDER)).head;
    const double quadrant = quarters - 4 * floor(quarters / 4);
    for (int turn = 0; turn < quadrant; turn++) {
        const double sine = trig[1];
        trig[1] = trig[0];
        trig[0] = 0 - sine; /* never -0 */
    }
}
