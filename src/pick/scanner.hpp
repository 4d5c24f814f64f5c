// Scans, for callers that bring their own route or columns.
#pragma once

#include <span>

#include "batch/call.hpp"
#include "raypick/scanner.hpp"
#include "scene/surface/describe.hpp"

namespace raypick::detail {

// Leaves its answers where the call's job says. The poses must be affine.
void trace_scan(const Call& call, const Scanner& scanner, std::span<const glm::dmat4> poses,
                const ScanOptions& options);

void describe_scan(const Scene& scene, const Scanner& scanner, std::span<const glm::dmat4> poses,
                   std::span<const Hit> hits, const SurfaceColumns& columns, const Query& query);

}  // namespace raypick::detail
