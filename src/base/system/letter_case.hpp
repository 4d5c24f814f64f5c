// Unicode's cases of letters, from the system's tables. posix/ and windows/ each define this.
#pragma once

namespace raypick::base {

// Gives one code for all the cases of a letter, whatever the user's locale. It is the small form of
// the capital, which joins the letters that have two small forms, as sigma has.
char32_t fold_case(char32_t code);

}  // namespace raypick::base
