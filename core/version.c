#include "tracktally.h"

const char *tt_version(void)
{
    return TT_VERSION;
}
