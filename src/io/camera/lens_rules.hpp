// What camera files, Python and the program make of a lens that a user gives.
#pragma once

#include <algorithm>
#include <span>
#include <string>

#include "raypick/camera.hpp"
#include "raypick/error.hpp"

namespace raypick::io {

// The warning for `Camera::lens_ends_in_image`.
inline constexpr const char* lens_folds_back =
    "the lens folds back inside the image, and the pixels beyond that will miss";

// Takes any list of coefficients that OpenCV gives. Those of 12 and 14 end in terms that raypick
// lacks, which are zero unless they were fitted. Throws `Error` for any other list.
inline Lens lens_from(LensModel model, std::span<const double> coefficients) {
    const std::size_t count = coefficients.size();
    const auto wrong_count = [&](const char* rule) {
        return Error(ErrorCode::size_mismatch,
                     rule + (", not " + std::to_string(count)) + " numbers");
    };
    if (model == LensModel::fisheye && count != 4)
        throw wrong_count("a fisheye's distortion is k1, k2, k3, k4");
    if (count != 4 && count != 5 && count != 8 && count != 12 && count != 14)
        throw wrong_count("distortion is k1, k2, p1, p2[, k3[, k4, k5, k6]]");

    Lens lens{model};
    const std::size_t kept = std::min(count, lens.distortion.size());
    if (std::ranges::any_of(coefficients.subspan(kept), [](double term) { return term != 0; })) {
        throw Error(ErrorCode::unsupported,
                    "distortion has thin prism or tilt terms, which raypick lacks");
    }
    // Adding zero gives -0 the bits of 0, so that equal lenses hash alike.
    for (std::size_t i = 0; i < kept; ++i) lens.distortion[i] = coefficients[i] + 0.0;
    return lens;
}

}  // namespace raypick::io
