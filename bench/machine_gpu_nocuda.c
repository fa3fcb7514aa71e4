#include "bench/machine.h"

void machine_describe_gpu(machine_info *machine)
{
    machine->has_gpu = false;
}
