#include "core/cuda_call.cuh"
#include "tally/kernels/warp.cuh"
#include "tally/source/inbox.h"

namespace tt
{
namespace
{

constexpr int THREADS = 256;

__global__ void seal(tt_inbox_state *state, uint64_t first_ticket, uint64_t capacity)
{
    const uint64_t taken = state->tickets - first_ticket;
    state->tickets = first_ticket + TT_TICKET_JUMP;
    state->sealed_count = static_cast<uint32_t>(taken < capacity ? taken : capacity);
    state->pieces_claimed = state->pieces_written = state->leftovers = 0;
}

/* A block takes its tickets with one request: requests to one address take turns. */
__global__ void __launch_bounds__(THREADS)
    convert(const __grid_constant__ tt_appender to, const __grid_constant__ tt_array_buffer room,
            const __grid_constant__ tt_slot_reader reader,
            const __grid_constant__ tt_filters filters, int64_t first, int64_t end)
{
    __shared__ unsigned of_warp[THREADS / WARP];
    __shared__ uint64_t first_place;
    const int64_t slot = first + tt_thread_index();
    const int64_t in_use = tt_slots_in_use(&reader.slots);
    if (in_use < 0 || in_use > reader.slots.capacity) {
        if (slot == 0) {
            tt_atomic_add(to.lost, 1);
        }
        return;
    }
    tt_segment segment;
    bool wanted = slot < tt_min(in_use, end) && tt_is_live(&reader.slots, slot);
    if (wanted && tt_read_slot(&reader, &filters, slot, &segment) != TT_SLOT_GOOD) {
        tt_atomic_max(to.lowest_bad, ~(to.first_label + slot));
        wanted = false;
    }
    const unsigned lanes = __ballot_sync(ALL_LANES, wanted);
    if (lane() == 0) {
        of_warp[warp_in_block()] = __popc(lanes);
    }
    const int in_block = __syncthreads_count(wanted);
    if (threadIdx.x == 0 && in_block > 0) {
        first_place = tt_atomic_add(to.tickets, in_block) - to.first_ticket;
    }
    __syncthreads();
    if (!wanted) {
        return;
    }
    uint64_t place = first_place + rank_in(lanes);
    for (int warp = 0; warp < warp_in_block(); warp++) {
        place += of_warp[warp];
    }
    if (place < to.capacity) {
        tt_array_buffer_put(&room, static_cast<int64_t>(place), &segment);
    } else {
        tt_atomic_add(to.lost, 1); /* a caller's kernel took more room than it asked for */
    }
}

} // namespace
} // namespace tt

tt_status tt_inbox_seal(tt_inbox *inbox, void *stream, tt_error *error)
{
    tt::seal<<<1, 1, 0, static_cast<cudaStream_t>(stream)>>>(
        static_cast<tt_inbox_state *>(inbox->state.data), inbox->first_ticket,
        inbox->room.capacity);
    TT_CUDA(cudaGetLastError());
    inbox->first_ticket += TT_TICKET_JUMP;
    inbox->room.count = 0;
    return TT_OK;
}

tt_status tt_inbox_convert(const tt_inbox *inbox, const tt_appender *to,
                           const tt_slot_reader *reader, const tt_filters *filters, int64_t first,
                           int64_t count, void *stream, tt_error *error)
{
    /* Not tt_launch, whose questions to the driver would cost as much as the launch. */
    const auto blocks = static_cast<unsigned>(tt_divide_up(count, tt::THREADS));
    tt::convert<<<blocks, tt::THREADS, 0, static_cast<cudaStream_t>(stream)>>>(
        *to, inbox->room, *reader, *filters, first, first + count);
    TT_CUDA(cudaGetLastError());
    return TT_OK;
}
