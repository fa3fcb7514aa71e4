// Which of OpenMC's tallies can be taken over.
#pragma once

#include <string>

#include "openmc/tallies/tally.h"

namespace tracktally
{

// Why OpenMC must keep the tally at this index of its list, or nothing.
std::string reason_to_leave(int index);

} // namespace tracktally
