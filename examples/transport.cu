/* An event-based transport loop on the GPU. It times a step with no tally, with atomic adds of its
 * own, and with tracktally in two ways, and checks that the three tallies agree.
 *
 *     nvcc -O3 -arch=native transport.cu $(pkg-config --cflags --libs tracktally) -o transport
 *     ./transport [SLOTS [MEAN_FREE_PATH]]
 */
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <initializer_list>
#include <tracktally/append.cuh>
#include <vector>

constexpr int SIDE = 101, VOXELS = SIDE * SIDE * SIDE, THREADS = 256;
constexpr double WIDTH = 0.25, HALF = SIDE * WIDTH / 2, SURVIVAL = 0.95;
/* A particle has slowed down after this many steps. The first batch is not timed. */
constexpr int STEPS = 20, BATCHES = 11;

enum method { NO_TALLY, OWN_ATOMICS, SLOTS, APPEND };

static void check(tt_status status, const tt_error &error)
{
    if (status != TT_OK) {
        std::fprintf(stderr, "%s\n", error.message);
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

template <typename T>
static T *allocate(size_t count)
{
    T *memory = nullptr;
    check(cudaMalloc(&memory, count * sizeof(T)));
    return memory;
}

/* ---- The transport ---- */

struct particles {
    int slots;
    double mean_free_path;
    double *position[3], *direction[3], *flight;
    float *weight;
    uint64_t *random;
    bool *alive;
};

static __device__ int own_index()
{
    return static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
}

/* SplitMix64, from 0 to 1 without either. */
static __device__ double draw(uint64_t &state)
{
    uint64_t bits = state += 0x9E3779B97F4A7C15;
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
    return (static_cast<double>((bits ^ bits >> 31) >> 12) + 0.5) * 0x1p-52;
}

static __device__ void scatter(const particles &bank, int n, uint64_t &random)
{
    const double w = 2 * draw(random) - 1, across = sqrt(1 - w * w);
    double sine = 0, cosine = 0;
    sincospi(2 * draw(random), &sine, &cosine);
    bank.direction[0][n] = across * cosine;
    bank.direction[1][n] = across * sine;
    bank.direction[2][n] = w;
}

static __global__ void emit(particles bank, int batch, double source_half_width)
{
    if (const int n = own_index(); n < bank.slots) {
        uint64_t random = static_cast<uint64_t>(batch) << 32 | n;
        for (double *along : bank.position) {
            along[n] = source_half_width * (2 * draw(random) - 1);
        }
        scatter(bank, n, random);
        bank.weight[n] = 1;
        bank.alive[n] = true;
        bank.random[n] = random;
    }
}

/* The tally that such a code has: the particle's thread walks the voxels, and adds in each. */
static __device__ void add_atomically(double *sums, const tt_device_step &step)
{
    const double start[3] = {step.x, step.y, step.z}, direction[3] = {step.u, step.v, step.w};
    const int stride[3] = {1, SIDE, SIDE * SIDE};
    double next[3], apart[3];
    int voxel = 0, jump[3], left[3];
    for (int a = 0; a < 3; a++) {
        const int index = min(static_cast<int>((start[a] + HALF) / WIDTH), SIDE - 1);
        const bool rises = direction[a] > 0;
        const double inverse = 1 / fabs(direction[a]);
        next[a] = fabs((index + rises) * WIDTH - HALF - start[a]) * inverse;
        apart[a] = WIDTH * inverse;
        jump[a] = rises ? stride[a] : -stride[a];
        left[a] = rises ? SIDE - 1 - index : index;
        voxel += index * stride[a];
    }
    for (double done = 0; done < step.length && (left[0] | left[1] | left[2]) >= 0;) {
        const double to = fmin(fmin(next[0], next[1]), fmin(next[2], step.length));
        atomicAdd(&sums[voxel], (to - done) * step.weight);
        done = to;
        for (int a = 0; a < 3; a++) {
            if (next[a] == to) {
                next[a] += apart[a];
                voxel += jump[a];
                left[a]--;
            }
        }
    }
}

/* Its batch statistics: `sums` holds the open batch, then totals, then squares. */
static __global__ void end_own_batch(double *sums)
{
    if (const int n = own_index(); n < VOXELS) {
        sums[VOXELS + n] += sums[n];
        sums[2 * VOXELS + n] += sums[n] * sums[n];
        sums[n] = 0;
    }
}

/* The first event of a step. */
template <method METHOD>
static __global__ void choose_flight(particles bank, double *sums, tt_appender appender)
{
    const int n = own_index();
    if (n >= bank.slots || !bank.alive[n]) {
        return;
    }
    tt_device_step step = {};
    step.length = bank.flight[n] = -bank.mean_free_path * log(draw(bank.random[n]));
    step.x = bank.position[0][n], step.y = bank.position[1][n], step.z = bank.position[2][n];
    step.u = bank.direction[0][n], step.v = bank.direction[1][n], step.w = bank.direction[2][n];
    step.weight = bank.weight[n];
    if (METHOD == OWN_ATOMICS) {
        add_atomically(sums, step);
    } else if (METHOD == APPEND) {
        tt_append(appender, step, n);
    }
}

/* The second. */
static __global__ void move_and_collide(particles bank)
{
    const int n = own_index();
    if (n >= bank.slots || !bank.alive[n]) {
        return;
    }
    uint64_t random = bank.random[n];
    bool alive = draw(random) < SURVIVAL;
    for (int a = 0; a < 3; a++) {
        bank.position[a][n] += bank.flight[n] * bank.direction[a][n];
        alive = alive && fabs(bank.position[a][n]) < HALF;
    }
    scatter(bank, n, random);
    bank.weight[n] *= 0.95F;
    bank.alive[n] = alive;
    bank.random[n] = random;
}

/* ---- The loop, in which nothing waits for the GPU ---- */

static tt_slots describe(const particles &bank)
{
    const auto doubles = [](const double *data) { return tt_strided{data, TT_FLOAT64, 8}; };
    tt_slots slots = {};
    slots.size = sizeof slots;
    slots.memory = TT_DEVICE;
    slots.capacity = bank.slots;
    slots.live = {bank.alive, TT_UINT8, sizeof(bool)};
    slots.x = doubles(bank.position[0]), slots.u = doubles(bank.direction[0]);
    slots.y = doubles(bank.position[1]), slots.v = doubles(bank.direction[1]);
    slots.z = doubles(bank.position[2]), slots.w = doubles(bank.direction[2]);
    slots.length = doubles(bank.flight);
    slots.weight = {bank.weight, TT_FLOAT32, sizeof(float)};
    return slots;
}

template <method METHOD>
static void run_batch(const particles &bank, double *sums, tt_tally *tally, cudaStream_t stream)
{
    const int blocks = (bank.slots + THREADS - 1) / THREADS;
    const tt_slots slots = describe(bank);
    tt_appender appender = {};
    appender.size = sizeof appender;
    tt_error error;
    for (int step = 0; step < STEPS; step++) {
        if (METHOD == APPEND) {
            check(tt_tally_appender(tally, bank.slots, &appender, &error), error);
        }
        choose_flight<METHOD><<<blocks, THREADS, 0, stream>>>(bank, sums, appender);
        if (METHOD == SLOTS) {
            check(tt_tally_score_slots(tally, &slots, &error), error);
        }
        move_and_collide<<<blocks, THREADS, 0, stream>>>(bank);
    }
    if (METHOD == OWN_ATOMICS) {
        end_own_batch<<<VOXELS / THREADS + 1, THREADS, 0, stream>>>(sums);
    } else if (METHOD != NO_TALLY) {
        check(tt_tally_queue_end_batch(tally, bank.slots, &error), error);
    }
    check(cudaGetLastError());
}

/* Prints the microseconds of a step, and gives the track length per history in each voxel. */
template <method METHOD>
static std::vector<double> run(const particles &bank, double source_half_width,
                               const tt_tally_options &options)
{
    auto *stream = static_cast<cudaStream_t>(options.stream);
    auto *sums = allocate<double>(size_t{3} * VOXELS), *results = sums + VOXELS;
    check(cudaMemsetAsync(sums, 0, sizeof(double) * 3 * VOXELS, stream));
    tt_error error;
    tt_tally *tally = nullptr;
    check(tt_tally_create(&options, &tally, &error), error);
    cudaEvent_t start = nullptr, stop = nullptr;
    check(cudaEventCreate(&start));
    check(cudaEventCreate(&stop));
    for (int batch = 0; batch < BATCHES; batch++) {
        if (batch == 1) {
            check(cudaEventRecord(start, stream));
        }
        emit<<<bank.slots / THREADS + 1, THREADS, 0, stream>>>(bank, batch, source_half_width);
        run_batch<METHOD>(bank, sums, tally, stream);
    }
    check(cudaEventRecord(stop, stream));
    if (METHOD == SLOTS || METHOD == APPEND) {
        check(tt_tally_queue_read(tally, nullptr, 0, 0, nullptr, results, nullptr, &error), error);
    }
    check(tt_tally_wait(tally, &error), error); /* reports a bad segment, or an overflow */

    std::vector<double> means(VOXELS);
    check(
        cudaMemcpyAsync(means.data(), results, sizeof(double) * VOXELS, cudaMemcpyDefault, stream));
    check(cudaStreamSynchronize(stream));
    for (double &mean : means) {
        mean /= METHOD == OWN_ATOMICS ? double{BATCHES} * bank.slots : 1;
    }
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start, stop));
    std::printf("%13.1f", 1e3 * milliseconds / ((BATCHES - 1) * STEPS));
    check(cudaEventDestroy(start));
    check(cudaEventDestroy(stop));
    check(cudaFree(sums));
    tt_tally_destroy(tally);
    return means;
}

static bool agree(const std::vector<double> &ours, const std::vector<double> &own)
{
    const double floor = 1e-12 * *std::max_element(own.begin(), own.end());
    tt_agreement agreement = {};
    for (int voxel = 0; voxel < VOXELS; voxel++) {
        tt_agreement_add(&agreement, voxel, ours[voxel], own[voxel], 1e-9, floor);
    }
    return agreement.disagreeing == 0 && agreement.total > 0;
}

int main(int count, char **words)
{
    const double slots = count > 1 ? std::strtod(words[1], nullptr) : 1e6;
    particles bank = {};
    bank.mean_free_path = count > 2 ? std::strtod(words[2], nullptr) : 3;
    if (!(slots >= 1 && slots <= 1e8 && bank.mean_free_path > 0)) {
        std::fputs("usage: transport [SLOTS, up to 1e8 [MEAN_FREE_PATH in cm]]\n", stderr);
        return TT_BAD_INPUT;
    }
    bank.slots = static_cast<int>(slots);
    for (int a = 0; a < 3; a++) {
        bank.position[a] = allocate<double>(bank.slots);
        bank.direction[a] = allocate<double>(bank.slots);
    }
    bank.flight = allocate<double>(bank.slots);
    bank.weight = allocate<float>(bank.slots);
    bank.random = allocate<uint64_t>(bank.slots);
    bank.alive = allocate<bool>(bank.slots);

    tt_error error;
    tt_mesh *mesh = nullptr;
    check(tt_mesh_create_cube(SIDE, WIDTH, &mesh, &error), error);
    cudaStream_t stream = nullptr;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    tt_tally_options options = {};
    options.mesh = mesh;
    options.stream = stream;

    cudaDeviceProp device;
    check(cudaGetDeviceProperties(&device, 0));
    std::printf("Microseconds a step on %s: %d slots, mean free path %g cm\n", device.name,
                bank.slots, bank.mean_free_path);
    std::printf("%-8s%13s%13s%13s%13s\n", "source", "no tally", "own atomics", "slots", "append");
    bool right = true;
    for (const double source_half_width : {0.0, HALF}) {
        std::printf("%-8s", source_half_width == 0 ? "point" : "uniform");
        run<NO_TALLY>(bank, source_half_width, options);
        const std::vector<double> own = run<OWN_ATOMICS>(bank, source_half_width, options);
        right = agree(run<SLOTS>(bank, source_half_width, options), own) && right;
        right = agree(run<APPEND>(bank, source_half_width, options), own) && right;
        std::puts("");
    }
    tt_mesh_destroy(mesh);
    std::puts(right ? "The tallies agree." : "The tallies DISAGREE.");
    return right ? 0 : 1;
}
