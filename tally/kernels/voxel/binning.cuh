/* Bins segments to tiles, each a warp's worth of voxels.
 *
 * The tiles are a coarser mesh on the same planes, so the ordinary cursor lists exactly the tiles
 * in which a segment has length. */
#ifndef TT_TALLY_KERNELS_VOXEL_BINNING_CUH
#define TT_TALLY_KERNELS_VOXEL_BINNING_CUH

#include "tally/kernels/warp.cuh"

namespace tt
{

enum voxel_scratch_use { TILE_SCRATCH, RAY_SCRATCH, VISIT_SCRATCH, SORT_SCRATCH };

constexpr int64_t MOST_VISITS = 1 << 26; /* above the most that one segment can make */

struct tiling {
    tt_grid grid;
    int32_t shift[3], bits[3]; /* of a voxel's index within a tile, and of a tile's index */
    uint64_t *visit_count;

    __device__ uint64_t key_of(const int32_t tile[3]) const
    {
        return ((static_cast<uint64_t>(tile[2]) << bits[1] | tile[1]) << bits[0]) | tile[0];
    }

    /* The voxel of this lane in a tile. */
    __device__ void voxel_of(uint64_t key, int32_t index[3]) const
    {
        int inside = lane();
#pragma unroll
        for (int a = 0; a < 3; a++) {
            const auto tile = static_cast<int32_t>(key & ((UINT64_C(1) << bits[a]) - 1));
            index[a] = tile << shift[a] | (inside & ((1 << shift[a]) - 1));
            key >>= bits[a];
            inside >>= shift[a];
        }
    }
};

struct visit_list {
    uint64_t *tile;
    uint32_t *ray;
    int64_t count;
};

tt_status lay_tiles(const tt_call &call, tiling *tiles, tt_error *error);
/* Lists the segments' visits, sorted by tile. More than MOST_VISITS are only counted. */
tt_status bin_segments(const tt_call &call, const tiling &tiles, const tt_arrays &segments,
                       visit_list *visits, tt_error *error);

} // namespace tt

#endif
