// libopenmc's own version of a function that this program stands in for.
#pragma once

#include <dlfcn.h>

#include <string>

#include "openmc/error.h"

namespace tracktally
{

// A member function takes its object first.
template <typename Function>
Function *original(const char *symbol)
{
    void *function = dlsym(RTLD_NEXT, symbol);
    if (!function) {
        openmc::fatal_error(std::string("tracktally: this libopenmc lacks ") + symbol);
    }
    return reinterpret_cast<Function *>(function);
}

} // namespace tracktally
