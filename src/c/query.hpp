// The options of every query.
#pragma once

#include "raypick/query.hpp"
#include "raypick/raypick.h"

namespace raypick::c {

// The result borrows the caller's arrays. Null gives the defaults.
Query query_of(const raypick_query* query);

}  // namespace raypick::c
