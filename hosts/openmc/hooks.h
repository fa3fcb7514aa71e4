// Takes tallies over by standing in for functions of libopenmc.
#pragma once

namespace tracktally
{

// Takes what tallies it can of the model that OpenMC has read, and prints what became of each.
void take_tallies();
// Prints how much each taken tally scored, and frees them.
void release_tallies();

} // namespace tracktally
