/* A source that passes stored segments through the sieve as it reads them, so that their pieces are
 * never stored. A lane reads its segment again for each piece, which spares it the registers. */
#ifndef TT_TALLY_KERNELS_TRACK_SIFTED_SOURCE_CUH
#define TT_TALLY_KERNELS_TRACK_SIFTED_SOURCE_CUH

#include "tally/kernels/track/shared_tables.cuh"
#include "tally/kernels/track/sources.cuh"

namespace tt
{

struct sifted_source : stored_source {
    tt_sieve sieve;
    shared_tables sieve_tables, response_tables; /* both must be copies */

    static constexpr bool SIFTS = true;
    static constexpr int MOST_THREADS = ROOMY_BLOCK_THREADS;

    template <typename Use>
    __device__ __forceinline__ void sample(const tt_job &job, int64_t step, Use use) const
    {
        const tt_segment segment = tt_timed_segment_in(&segments, step * segments.count / SAMPLES);
        const tt_sifting sifting = {sieve, job.filters, job.responses};
        tt_sifted_counts unwanted = {};
        const tt_span span = tt_timed_segment_is_valid(&segment)
                                 ? tt_sift(&sifting, &segment, &unwanted)
                                 : tt_span{};
        for (int32_t number = 0;
             number < span.pieces && use(tt_piece_of(&sieve, &segment, span, number)); number++) {
        }
    }

    struct reader {
        work_range range;
        uint32_t own_item = NO_ITEM;
        int32_t next_piece = 0;   /* 0: the lane's segment has no more */
        tt_sifted_counts counted; /* by the last read */

        /* All threads of the block must call. */
        __device__ __forceinline__ explicit reader(const sifted_source &source) : range(source.work)
        {
            source.sieve_tables.fill(source.sieve.tables);
            __syncthreads();
        }

        __device__ __forceinline__ bool has_more() const
        {
            return !range.is_empty() || __any_sync(ALL_LANES, next_piece > 0);
        }

        template <unsigned FEATURES>
        __device__ __forceinline__ void prefetch(const sifted_source &) const
        {
        }

        template <bool IN_TURN>
        __device__ __forceinline__ uint32_t deal(const sifted_source &source, unsigned takers)
        {
            const uint32_t item = range.deal<IN_TURN>(
                source.work, takers & __ballot_sync(ALL_LANES, next_piece == 0));
            return own_item = next_piece == 0 ? item : own_item;
        }

        /* Always fills the piece in; false if it is not to be scored. */
        template <unsigned FEATURES>
        __device__ __forceinline__ bool read(const sifted_source &source, const tt_job &job,
                                             uint32_t item, tt_segment &piece)
        {
            const uint32_t index = item != NO_ITEM ? item : 0;
            const tt_segment segment = tt_timed_segment_in(&source.segments, index);
            tt_sifting sifting = {source.sieve, job.filters, {}};
            sifting.sieve.tables = source.sieve_tables.copy();
            sifting.sieve.keeps_starts = false;
            if (FEATURES & TT_FOR_RESPONSES) {
                sifting.responses = {job.responses.count, source.response_tables.copy()};
            }
            tt_sifted_counts found = {};
            const tt_span span = item != NO_ITEM && tt_check_segment(&job, &segment, index)
                                     ? tt_sift(&sifting, &segment, &found)
                                     : tt_span{};
            counted = next_piece == 0 ? found : tt_sifted_counts{};
            piece =
                span.pieces > 0 ? tt_piece_of(&sifting.sieve, &segment, span, next_piece) : segment;
            next_piece = next_piece + 1 < span.pieces ? next_piece + 1 : 0;
            return span.pieces > 0;
        }
    };
};

} // namespace tt

#endif
