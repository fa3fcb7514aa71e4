/* Which bucket a segment is sorted into: by its filter bin, and by the cell where it starts. */
#ifndef TT_TALLY_KERNELS_TRACK_BUCKET_GRID_CUH
#define TT_TALLY_KERNELS_TRACK_BUCKET_GRID_CUH

#include "tally/kernels/warp.cuh"

namespace tt
{

constexpr int MOST_BUCKETS = 1024;

/* Of the planes that scores of like size reach. */
__host__ __device__ inline double bytes_per_word(const tt_job &job)
{
    return (tt_is_exact(&job.sums) ? 2.0 : 1.0) * sizeof(tt_word);
}

/* Even cells over the mesh's bounding box, for each run of 2^shift filter bins. */
struct bucket_grid {
    double low[3], cells_per_unit[3];
    int cells[3];
    int shift, buckets;

    /* Filter bins are split before space is, since tracks leave cells but keep their bin. But a
     * bucket keeps `fewest_bins` together, which spreads a hot spot over that many lines. */
    static __device__ bucket_grid divide(const tt_job &job, double bucket_bytes, double fewest_bins)
    {
        const int bins = job.layout.groups;
        const double bin_bytes = static_cast<double>(job.layout.words) * bytes_per_word(job) / bins;
        bucket_grid grid = {{}, {}, {1, 1, 1}, 0, bins};
        while (grid.buckets > 1 && (grid.buckets > MOST_BUCKETS || 1 << grid.shift < fewest_bins ||
                                    (2 << grid.shift) * bin_bytes <= bucket_bytes)) {
            grid.buckets = ((bins - 1) >> ++grid.shift) + 1;
        }
        const bool cartesian = job.grid.kind == TT_CARTESIAN;
        const auto voxels_across = [&](int a) {
            return (cartesian ? job.layout.count[a] : 1.0) / grid.cells[a];
        };
        const double run_bytes = min(1 << grid.shift, bins) * bin_bytes;
        for (int parts = 1; run_bytes > parts * bucket_bytes && 2 * grid.buckets <= MOST_BUCKETS;
             parts *= 2) {
            int widest = 2;
            for (int a = 1; a >= 0; a--) {
                widest = voxels_across(a) > voxels_across(widest) ? a : widest;
            }
            grid.cells[widest] *= 2;
            grid.buckets *= 2;
        }
        for (int a = 0; a < 3; a++) {
            const tt_grid_axis &axis = job.grid.axis[a];
            grid.low[a] = cartesian ? axis.low : job.grid.centre[a] - job.grid.radius;
            grid.cells_per_unit[a] =
                grid.cells[a] / (cartesian ? axis.high - axis.low : job.grid.diameter);
        }
        return grid;
    }

    /* The segment need not be valid. It reads only the arrays that matter. */
    __device__ __forceinline__ int bucket_of(const tt_job &job, const tt_arrays &segments,
                                             int64_t index) const
    {
        const double *position[3] = {segments.x, segments.y, segments.z};
        int cell = 0;
#pragma unroll
        for (int a = 2; a >= 0; a--) {
            const double from_low = cells[a] > 1 ? __ldcs(position[a] + index) - low[a] : 0;
            cell = cell * cells[a] +
                   min(max(__double2int_rz(from_low * cells_per_unit[a]), 0), cells[a] - 1);
        }
        const tt_segment segment = tt_segment_in(&segments, index);
        const int bin = max(tt_filter_bin(&job.filters, &segment), 0);
        return (bin >> shift) * (cells[0] * cells[1] * cells[2]) + cell;
    }
};

} // namespace tt

#endif
