/* The filters that are applied before the others: time, which cuts a segment into pieces, and
 * material. The scoring gets pieces that carry their bin among these, their outer bin. It then
 * counts only crossings: the sieve counts the caller's segments. */
#ifndef TT_TALLY_BINS_SIEVE_H
#define TT_TALLY_BINS_SIEVE_H

#include "tally/bins/filters.h"
#include "tally/bins/responses.h"
#include "tally/counts.h"

typedef struct tt_sieve {
    int32_t time_bins, material_bins; /* 0: the tally has no such filter */
    tt_search times, materials;
    int64_t material_bins_at; /* the offset of an int32_t for each id, in rising order of ids */
    double low[3], high[3];   /* a box that holds the mesh with room to spare */
    /* A piece keeps its segment's start, and has a lead. A new start would be rounded, and could
     * take a track out of a slanted face. */
    bool keeps_starts;
    tt_tables tables;
} tt_sieve;

/* All that sifting reads. */
typedef struct tt_sifting {
    tt_sieve sieve;
    tt_filters filters;
    tt_responses responses;
} tt_sifting;

/* A segment's pieces. They lie in successive time bins. */
typedef struct tt_span {
    int32_t pieces;
    int32_t time_bin, material_bin; /* of the first */
} tt_span;

TT_INLINE bool tt_sifts(const tt_sieve *sieve)
{
    return sieve->time_bins > 0 || sieve->material_bins > 0;
}

TT_INLINE int64_t tt_outer_bins(const tt_sieve *sieve)
{
    return tt_max(sieve->time_bins, 1) * tt_max(sieve->material_bins, 1);
}

/* Of a span's piece `number`. */
TT_INLINE int32_t tt_outer_bin(const tt_sieve *sieve, tt_span span, int32_t number)
{
    const int32_t materials = sieve->material_bins > 0 ? sieve->material_bins : 1;
    return (span.time_bin + number) * materials + span.material_bin;
}

TT_INLINE const double *tt_time_edges(const tt_sieve *sieve)
{
    return (const double *)(sieve->tables.data + sieve->times.thresholds);
}

/* -1 if there is none. */
TT_INLINE int32_t tt_material_bin(const tt_sieve *sieve, int32_t material)
{
    if (sieve->material_bins == 0) {
        return 0;
    }
    const double *ids = (const double *)(sieve->tables.data + sieve->materials.thresholds);
    const int32_t *bins = (const int32_t *)(sieve->tables.data + sieve->material_bins_at);
    const int32_t last = tt_search_count(&sieve->materials, &sieve->tables, material) - 1;
    return last >= 0 && ids[last] == material ? bins[last] : -1;
}

/* Finds the time bins that a segment spans, and returns the share of it that lies outside them. */
TT_INLINE double tt_span_times(const tt_sieve *sieve, const tt_segment *segment, tt_span *span)
{
    const double *edges = tt_time_edges(sieve);
    const double start = segment->time;
    const double end = segment->time_end;
    const int32_t first = tt_search_count(&sieve->times, &sieve->tables, start) - 1;
    int32_t last = tt_search_count(&sieve->times, &sieve->tables, end) - 1;
    last -= last > first && edges[last] == end; /* it only touches that bin */
    span->time_bin = first > 0 ? first : 0;
    span->pieces = (last < sieve->time_bins ? last + 1 : sieve->time_bins) - span->time_bin;
    if (span->pieces == 0) {
        return 1;
    }
    const double outside =
        (first < 0 ? edges[0] - start : 0) + (last == sieve->time_bins ? end - edges[last] : 0);
    return outside > 0 ? outside / (end - start) : 0;
}

/* A quick test that errs towards yes. It spares the copying of most segments that miss. */
TT_INLINE bool tt_may_score(const tt_sieve *sieve, const tt_segment *segment)
{
    const double slack = 2 * TT_DIRECTION_TOLERANCE * segment->length;
    bool may = segment->length > 0 && segment->weight != 0;
    TT_UNROLL
    for (int a = 0; a < 3; a++) {
        const double start = segment->position[a];
        const double end = start + segment->length * segment->direction[a];
        may &= ((start < end ? start : end) - slack <= sieve->high[a]) &
               ((start < end ? end : start) + slack >= sieve->low[a]);
    }
    return may;
}

/* Counts a valid segment as a kernel would, and says which pieces of it are to be scored. What is
 * left out counts for the first filter that does so: energy, material, time. */
TT_INLINE tt_span tt_sift(const tt_sifting *sifting, const tt_segment *segment,
                          tt_sifted_counts *counted)
{
    const tt_sieve *sieve = &sifting->sieve;
    const double length = segment->weight * segment->length;
    tt_span span = {0, 0, tt_material_bin(sieve, segment->material)};
    counted->counts.segments++;
    counted->counts.length += length;
    if (tt_filter_bin(&sifting->filters, segment) < 0) {
        counted->counts.segments_outside_energy++;
        counted->counts.length_outside_energy += length;
        return span;
    }
    bool covered = true;
    for (int n = 0; n < sifting->responses.count; n++) {
        covered &=
            tt_interval_holds(tt_interval_of(&sifting->responses, n, segment), segment->energy);
    }
    counted->counts.segments_without_response += !covered && segment->weight != 0;
    if (span.material_bin < 0) {
        counted->outside.segments_outside_materials++;
        counted->outside.length_outside_materials += length;
        return span;
    }
    span.pieces = 1;
    if (sieve->time_bins > 0) {
        const double share = tt_span_times(sieve, segment, &span);
        counted->outside.segments_outside_time += span.pieces == 0;
        counted->outside.length_outside_time += share > 0 ? share * length : 0;
    }
    span.pieces = tt_may_score(sieve, segment) ? span.pieces : 0;
    return span;
}

/* Piece `number` of a segment, which moves evenly. One that lies in one bin keeps its bits. */
TT_INLINE tt_segment tt_piece_of(const tt_sieve *sieve, const tt_segment *segment, tt_span span,
                                 int32_t number)
{
    tt_segment piece = *segment;
    piece.outer_bin = tt_outer_bin(sieve, span, number);
    if (sieve->time_bins == 0) {
        return piece;
    }
    const double *edges = tt_time_edges(sieve) + span.time_bin + number;
    const double duration = segment->time_end - segment->time;
    const bool starts_late = edges[0] > segment->time;
    const bool ends_early = edges[1] < segment->time_end;
    if (sieve->keeps_starts) {
        piece.lead = starts_late ? segment->length * ((edges[0] - segment->time) / duration) : 0;
        piece.length *= ends_early ? (edges[1] - segment->time) / duration : 1;
        return piece;
    }
    if (starts_late || ends_early) {
        piece.time = starts_late ? edges[0] : segment->time;
        piece.time_end = ends_early ? edges[1] : segment->time_end;
        piece.length = segment->length * ((piece.time_end - piece.time) / duration);
    }
    if (starts_late) {
        const double step = segment->length * ((piece.time - segment->time) / duration) /
                            sqrt(tt_square_norm(segment->direction));
        TT_UNROLL
        for (int a = 0; a < 3; a++) {
            piece.position[a] = fma(step, segment->direction[a], segment->position[a]);
        }
    }
    return piece;
}

TT_BEGIN_C
/* Checks the details' filters. Free the tables whether or not this succeeds. */
tt_status tt_sieve_create(tt_sieve *sieve, const tt_mesh *mesh, const tt_tally_details *details,
                          tt_error *error);
TT_END_C

#endif
