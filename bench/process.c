#include "bench/process.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdbool.h>
#include <sys/wait.h>
#include <unistd.h>

int process_run(const process *program)
{
    posix_spawn_file_actions_t actions;
    if (posix_spawn_file_actions_init(&actions) != 0) {
        return -1;
    }
    int failed = 0;
    FILE *streams[] = {program->input, program->output, program->message};
    for (int n = 0; n < 3; n++) {
        failed |= streams[n]
                      ? posix_spawn_file_actions_adddup2(&actions, fileno(streams[n]), n)
                      : posix_spawn_file_actions_addopen(&actions, n, "/dev/null", O_RDWR, 0);
    }
    if (program->folder != NULL) {
        failed |= posix_spawn_file_actions_addchdir_np(&actions, program->folder);
    }
    pid_t child = 0;
    int status = 0;
    const bool ended = failed == 0 &&
                       posix_spawnp(&child, program->arguments[0], &actions, NULL,
                                    (char *const *)program->arguments, environ) == 0 &&
                       waitpid(child, &status, 0) == child;
    posix_spawn_file_actions_destroy(&actions);
    return ended && WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}
