#!/bin/bash
# Every type, constant and call of the Fortran module matches the C header. gfortran writes the
# module out as C declarations, and the C++ compiler sets those against the header's.
set -euo pipefail

if ! command -v gfortran >/dev/null; then
    echo "gfortran is not installed"
    exit 77
fi

module=hosts/fortran/tracktally.f90
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

gfortran -std=f2018 -fsyntax-only -fc-prototypes -J "$scratch" "$module" |
    sed -n '/^typedef struct/,/^#ifdef/{/^#/d; s/_Bool/bool/g; p}' >"$scratch/declared.h"

# The structured binding compiles only if the C struct has no other fields.
awk '/^typedef struct/ { type = $3; fields = ""; next }
     /^}/ { print "TYPE(" type fields ")"; next }
     /^ / { field = $NF; gsub(/\*|\[.*|;/, "", field); fields = fields ", " field
            print "FIELD(" type ", " field ")"; next }
     /\(/ { name = $2; sub(/\*/, "", name); print "CALL(" name ")" }' \
    "$scratch/declared.h" >"$scratch/checks.h"
grep 'parameter ::' "$module" | grep -oE 'TT_\w+ = [0-9]+' |
    sed -E 's/(.*) = (.*)/static_assert(\1 == \2);/' >>"$scratch/checks.h"

test "$(grep -c ^TYPE "$scratch/checks.h")" = "$(grep -c 'type, bind(c)' "$module")"
test "$(grep -c ^CALL "$scratch/checks.h")" = "$(grep -c 'bind(c)$' "$module")"
grep -q 'TT_OK == 0' "$scratch/checks.h"

g++ -std=c++17 -fsyntax-only -Iinclude -I"$scratch" -x c++ - <<'END'
#include <tracktally.h>
#include <type_traits>

namespace fortran {
#include "declared.h"
}

template <class C, class F> struct Pair : std::false_type {};
template <class C, class F> constexpr bool match()
{
    using namespace std;
    if constexpr (is_array_v<C> && is_array_v<F>) {
        return extent_v<C> == extent_v<F> && match<remove_extent_t<C>, remove_extent_t<F>>();
    } else if constexpr (is_pointer_v<C> && is_pointer_v<F>) {
        using Target = remove_pointer_t<F>;
        return is_void_v<Target> || match<remove_cv_t<remove_pointer_t<C>>, remove_cv_t<Target>>();
    } else if constexpr (is_enum_v<C> || is_same_v<C, unsigned> || is_same_v<C, size_t>) {
        return is_same_v<make_signed_t<C>, F>;
    } else {
        return is_same_v<C, F> || Pair<C, F>::value;
    }
}
template <class C, class... Cs, class F, class... Fs>
constexpr bool calls_match(C (*)(Cs...), F (*)(Fs...))
{
    return (match<C, F>() && ... && match<Cs, Fs>());
}

#define TYPE(type, ...) template <> struct Pair<type, fortran::type> : std::true_type {};
#define FIELD(type, field)
#define CALL(name)
#include "checks.h"
#undef TYPE
#undef FIELD
#undef CALL

#define TYPE(type, ...)                                   \
    static_assert(sizeof(type) == sizeof(fortran::type)); \
    void unpack(type whole) { auto [__VA_ARGS__] = whole; }
#define FIELD(type, field)                                                  \
    static_assert(offsetof(type, field) == offsetof(fortran::type, field)); \
    static_assert(match<decltype(type::field), decltype(fortran::type::field)>());
#define CALL(name) static_assert(calls_match(name, fortran::name));
#include "checks.h"
END

compiles() {
    echo "use tracktally; type(tt_strided) :: x; x = $1; end" |
        gfortran -fsyntax-only -ffree-form -I "$scratch" -x f95 - 2>/dev/null
}
compiles "tt_strided(c_null_ptr, TT_FLOAT32, 4)"
if compiles "tt_strided(c_null_ptr, TT_FLOAT32)"; then
    echo "A stride must be given: no default suits every type."
    exit 1
fi

# gfortran writes a handle as `void *` whether it goes by value or by reference, so that is read here.
handles() { grep -oP "$1" | sed -E 's/\(.*\W(\w+)$/ \1/' | sort; }
made_in_c=$(cat include/*.h include/*/*.h | tr '\n' ' ' | handles 'tt_\w+\([^()]*\*\*\w+')
made_in_fortran=$(awk '/function tt_|subroutine tt_/ { match($0, /tt_[a-z_]+/); name = substr($0, RSTART, RLENGTH) }
                       /type\(c_ptr\), intent\(out\)/ { print name, $NF }' "$module" | sort)
diff <(grep -wFf <(sed -n 's/^CALL(\(.*\))/\1/p' "$scratch/checks.h") <<<"$made_in_c") - <<<"$made_in_fortran"
