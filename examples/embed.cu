/* Scores arrays that are already on the GPU, on the caller's own stream, with no copy.
 *
 *     nvcc -arch=native embed.cu $(pkg-config --cflags --libs tracktally) -o embed && ./embed
 */
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <tracktally.h>

constexpr int HISTORIES = 1000000, BATCHES = 4, SLABS = 5, THREADS = 256;

static void check(tt_status status, const tt_error &error)
{
    if (status != TT_OK) {
        std::fprintf(stderr, "%s\n", error.message); /* error.segment is a bad segment's index */
        std::exit(status);
    }
}

static void check(cudaError_t result)
{
    if (result != cudaSuccess) {
        std::fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(result));
        std::exit(TT_NO_RESOURCE);
    }
}

/* Stands for the transport: a beam along x, in which history n stops in slab n % SLABS. */
static __global__ void transport_batch(double *zero, double *one, double *length)
{
    const unsigned n = blockIdx.x * blockDim.x + threadIdx.x;
    if (n < HISTORIES) {
        zero[n] = 0;
        one[n] = 1;
        length[n] = n % SLABS + 0.5;
    }
}

int main()
{
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    double *zero = nullptr;
    check(cudaMalloc(&zero, 3 * sizeof(double) * HISTORIES));
    double *one = zero + HISTORIES, *length = one + HISTORIES;
    tt_segments segments = {};
    segments.memory = TT_DEVICE;
    segments.count = HISTORIES;
    segments.x = segments.y = segments.z = segments.v = segments.w = zero;
    segments.u = one;
    segments.length = length;

    tt_error error;
    const tt_axis along = {SLABS, 0, SLABS, nullptr}, across = {1, -1, 1, nullptr};
    const tt_mesh_options axes = {TT_CARTESIAN, {along, across, across}, {}};
    tt_mesh *mesh = nullptr;
    check(tt_mesh_create(&axes, &mesh, &error), error);
    tt_tally_options options = {};
    options.mesh = mesh;
    options.stream = stream;
    tt_tally *tally = nullptr;
    check(tt_tally_create(&options, &tally, &error), error);

    /* The stream orders the transport and the tally: nothing needs to wait between them. */
    for (int batch = 0; batch < BATCHES; batch++) {
        transport_batch<<<HISTORIES / THREADS + 1, THREADS, 0, stream>>>(zero, one, length);
        check(cudaGetLastError());
        check(tt_tally_score(tally, &segments, &error), error);
        check(tt_tally_end_batch(tally, HISTORIES, &error), error);
    }

    double mean[SLABS];
    check(tt_tally_read(tally, nullptr, 0, 0, mean, nullptr, &error), error);
    bool right = true;
    for (int i = 0; i < SLABS; i++) {
        std::printf("slab %d: flux %.4f\n", i, mean[i] / tt_mesh_volume(mesh, i, 0, 0));
        right = right && std::fabs(mean[i] - (SLABS - i - 0.5) / SLABS) < 1e-10;
    }
    tt_tally_destroy(tally);
    tt_mesh_destroy(mesh);
    check(cudaFree(zero));
    check(cudaStreamDestroy(stream));
    std::puts(right ? "right" : "WRONG");
    return right ? 0 : 1;
}
