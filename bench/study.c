#include "bench/study.h"

const study *const studies[STUDY_COUNT] = {
    &ceilings_study,  &kernels_study,    &tallies_study,  &one_thread_study, &tet_setup_study,
    &shares_study,    &agreement_study,  &transfer_study, &digests_study,    &voxels_study,
    &mfp_study,       &histories_study,  &flux_study,     &ablation_study,   &threads_study,
    &collector_study, &robustness_study, &sparse_study,   &layout_study,     &statistics_study,
    &files_study,     &ranks_study};

int study_index(const study *which)
{
    int index = 0;
    while (studies[index] != which) {
        index++;
    }
    return index;
}
