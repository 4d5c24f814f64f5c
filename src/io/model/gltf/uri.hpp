// The URIs by which a glTF names its buffers and images.
#pragma once

#include <string>
#include <string_view>

namespace raypick::io {

// Returns the scheme in lower case, such as "data". A relative reference has none.
std::string uri_scheme(std::string_view uri);

// Decodes a "data:" URI. Throws `Error` if it is malformed.
std::string data_uri_bytes(std::string_view uri);

}  // namespace raypick::io
