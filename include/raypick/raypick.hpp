/// \file
/// All of the core library.

/// \mainpage
/// Start with raypick::Mesh, raypick::Scene, and raypick::raycast or raypick::pick. The files' own
/// pages have what their calls share.
///
/// Unless a declaration says otherwise: points are in world space and angles in radians; a span is
/// borrowed for the length of the call; row `i` of a batch's output answers row `i` of its input,
/// and a batch may be empty; any number of threads may query one committed scene.

/// \namespace raypick
/// The core library.
/// \namespace raypick::io
/// Reading and writing files.
/// \namespace raypick::oracle
/// The exact reference and Embree, to check answers against.
#pragma once

#include "raypick/aabb.hpp"
#include "raypick/all_hits.hpp"
#include "raypick/angles.hpp"
#include "raypick/camera.hpp"
#include "raypick/cancel.hpp"
#include "raypick/config.hpp"
#include "raypick/cutout.hpp"
#include "raypick/entity.hpp"
#include "raypick/error.hpp"
#include "raypick/frustum.hpp"
#include "raypick/hierarchy.hpp"
#include "raypick/inside.hpp"
#include "raypick/intersect.hpp"
#include "raypick/lists.hpp"
#include "raypick/mesh.hpp"
#include "raypick/nearest.hpp"
#include "raypick/pick.hpp"
#include "raypick/pick_near.hpp"
#include "raypick/points_and_lines.hpp"
#include "raypick/query.hpp"
#include "raypick/ray.hpp"
#include "raypick/raycast.hpp"
#include "raypick/scanner.hpp"
#include "raypick/scene.hpp"
#include "raypick/select.hpp"
#include "raypick/surface.hpp"
#include "raypick/system.hpp"
#include "raypick/viewport.hpp"
#include "raypick/visibility.hpp"
#include "raypick/winding.hpp"
