#include "bench/machine.h"

#include <ctype.h>
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/utsname.h>
#include <unistd.h>

/* Copies the value of the first line of a file that starts with `key`, if there is one. */
static void read_value(const char *path, const char *key, char value[MACHINE_TEXT])
{
    FILE *file = fopen(path, "r");
    if (file == NULL) {
        return;
    }
    char line[MACHINE_TEXT];
    while (fgets(line, sizeof line, file) != NULL) {
        if (strncmp(line, key, strlen(key)) == 0) {
            const char *start = line + strlen(key);
            start += strspn(start, " \t:");
            snprintf(value, MACHINE_TEXT, "%.*s", (int)strcspn(start, "\n"), start);
            break;
        }
    }
    fclose(file);
}

static double usable_memory(void)
{
    const double installed = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    char limit[MACHINE_TEXT] = "";
    read_value("/sys/fs/cgroup/memory.max", "", limit);
    return isdigit((unsigned char)limit[0]) ? fmin(installed, strtod(limit, NULL)) : installed;
}

static bool is_filler(const char *word)
{
    static const char *const fillers[] = {"NVIDIA", "GeForce", "Intel",     "AMD", "R",
                                          "TM",     "CPU",     "Processor", "Core"};
    for (size_t n = 0; n < sizeof fillers / sizeof *fillers; n++) {
        if (strcasecmp(word, fillers[n]) == 0) {
            return true;
        }
    }
    return false;
}

/* "Intel(R) Xeon(R) Gold 6338 CPU @ 2.00GHz" becomes "Xeon-Gold-6338". */
static void shorten(const char *model, char name[MACHINE_TEXT])
{
    char words[MACHINE_TEXT];
    snprintf(words, sizeof words, "%.*s", (int)strcspn(model, "@"), model);
    char *rest = NULL;
    size_t used = 0;
    for (char *word = strtok_r(words, " ()", &rest); word; word = strtok_r(NULL, " ()", &rest)) {
        if (!is_filler(word)) {
            used += snprintf(name + used, MACHINE_TEXT - used, "%s%s", used ? "-" : "", word);
        }
    }
    if (used == 0) {
        snprintf(name, MACHINE_TEXT, "unknown");
    }
}

machine_info machine_describe(void)
{
    machine_info machine = {.threads = omp_get_max_threads(), .memory_bytes = usable_memory()};
    struct utsname system;
    if (uname(&system) == 0) {
        snprintf(machine.cpu, sizeof machine.cpu, "%s", system.machine);
    }
    read_value("/proc/cpuinfo", "model name", machine.cpu);
    machine_describe_gpu(&machine);
    read_value("/sys/module/nvidia/version", "", machine.driver);

    const char *chosen = getenv("TRACKTALLY_MACHINE");
    if (chosen != NULL && *chosen != '\0') {
        snprintf(machine.name, sizeof machine.name, "%s", chosen);
    } else {
        shorten(machine.has_gpu ? machine.gpu : machine.cpu, machine.name);
    }
    for (char *letter = machine.name; *letter != '\0'; letter++) {
        if (!isalnum((unsigned char)*letter) && *letter != '_') {
            *letter = '-';
        }
    }
    return machine;
}
