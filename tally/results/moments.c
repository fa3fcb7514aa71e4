#include "tally/results/moments.h"

/* Scores that lie this near their mean, relatively, differ by the rounding of their lengths. */
#define ROUNDING_SPREAD 0x1p-40

/* The mean of x, and those of the square and the fourth power of x less it, in any one unit. */
typedef struct moments {
    double mean, second, fourth;
} moments;

static moments moments_of_record(tt_diagnosis_record record, double histories)
{
    const double missed = fmax(histories - record.sums[0], 0);
    const double mean = (record.sums[0] + record.sums[1]) / histories;
    /* Those that missed are left out of the shift, in which they would swamp the others. */
    tt_transform_powers(record.sums, 1, (missed - record.sums[1]) / histories);
    const double square = mean * mean;
    return (moments){mean, (record.sums[2] + missed * square) / histories,
                     (record.sums[4] + missed * square * square) / histories};
}

/* A whole number, with room for a fourth power times the histories to the fourth. */
enum { WIDE_DIGITS = TT_MOST_DIGITS + 12 };
typedef struct wide {
    int first, end; /* the digits outside these are 0 */
    int64_t digit[WIDE_DIGITS];
} wide;

static void settle(wide *number)
{
    tt_carry(number->digit + number->first, number->end - number->first);
    while (number->end > number->first && number->digit[number->end - 1] == 0) {
        number->end--;
    }
    while (number->first < number->end && number->digit[number->first] == 0) {
        number->first++;
    }
}

static wide wide_of(int64_t value)
{
    wide number = {.end = 3, .digit = {value}};
    settle(&number);
    return number;
}

static wide wide_at(const tt_sums *sums, int64_t place)
{
    wide number = {.end = sums->digits + 1};
    tt_load_state(sums, place, number.digit);
    settle(&number);
    return number;
}

static void add_product(wide *sum, const wide *a, const wide *b)
{
    const int first = a->first + b->first;
    const int end = a->end + b->end;
    if (a->first == a->end || b->first == b->end) {
        return;
    }
    TT_ASSERT(end < WIDE_DIGITS);
    for (int m = a->first; m < a->end; m++) {
        for (int n = b->first; n < b->end; n++) {
            const int64_t product = a->digit[m] * b->digit[n];
            sum->digit[m + n] += (uint32_t)product;
            sum->digit[m + n + 1] += product >> TT_DIGIT_BITS;
        }
    }
    sum->first = sum->first == sum->end ? first : (int)tt_min(sum->first, first);
    sum->end = (int)tt_min(tt_max(sum->end, end) + 1, WIDE_DIGITS);
    settle(sum);
}

static wide product_of(const wide *a, const wide *b)
{
    wide product = {0};
    add_product(&product, a, b);
    return product;
}

static wide multiple_of(const wide *number, int64_t factor)
{
    const wide wide_factor = wide_of(factor);
    return product_of(number, &wide_factor);
}

static double value_of(const wide *number, int power)
{
    return tt_value_of_digits(number->digit + number->first, number->end - number->first,
                              power * TT_SUM_LOWEST_BIT + number->first * TT_DIGIT_BITS);
}

/* With N histories and Sk the sum of x^k, the sums of (N x - S1)^k over N, without rounding:
 * N S2 - S1^2, and N^3 S4 - 4 N^2 S3 S1 + 6 N S2 S1^2 - 3 S1^4. The unit is 1 / N. */
static moments moments_of_powers(const tt_sums *powers, int64_t place, int64_t histories)
{
    wide sum[TT_POWERS]; /* each times N to one power less */
    for (int n = 0; n < TT_POWERS; n++) {
        sum[n] = wide_at(&powers[n], place);
        for (int times = 0; times < n; times++) {
            sum[n] = multiple_of(&sum[n], histories);
        }
    }
    const wide total = sum[0];
    const wide less = multiple_of(&total, -1);
    wide second = sum[1];
    add_product(&second, &total, &less);
    const int64_t coefficient[TT_POWERS] = {3, 6, 4, 1};
    wide fourth = multiple_of(&total, coefficient[0]);
    for (int n = 1; n < TT_POWERS; n++) {
        wide next = multiple_of(&sum[n], coefficient[n]);
        add_product(&next, &fourth, &less);
        fourth = next;
    }
    return (moments){value_of(&total, 1), value_of(&second, 2), value_of(&fourth, 4)};
}

tt_spread tt_spread_at(const tt_sums *sums, int64_t place, int64_t histories)
{
    const double count = (double)histories;
    const moments central =
        tt_is_exact(&sums[TT_TOTAL])
            ? moments_of_powers(&sums[TT_FIRST_POWER], place, histories)
            : moments_of_record(*tt_record_at(&sums[TT_DIAGNOSIS], place), count);
    const double deviation = central.second > 0 ? sqrt(central.second) : 0;
    if (histories < 2) {
        return (tt_spread){1, 0};
    }
    if (deviation <= ROUNDING_SPREAD * fabs(central.mean)) {
        return (tt_spread){0, 0};
    }
    const double kurtosis = central.fourth / central.second / central.second;
    return (tt_spread){central.mean != 0 ? deviation / fabs(central.mean) / sqrt(count - 1) : 0,
                       fmin(fmax((kurtosis - 1) / count, 0), 1)};
}
