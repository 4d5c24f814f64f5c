// The models that a command works on, and who answers rays on them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "cli/arguments.hpp"
#include "raypick/camera.hpp"
#include "raypick/io/model.hpp"
#include "raypick/oracle/embree.hpp"

namespace raypick::cli {

// Whether to keep normals and texture coordinates, which slow loading.
enum class Attributes { drop, keep };

// Reads the models, prints their notes, and hides what --hide names.
io::Model load_models(const Arguments& arguments, Attributes attributes = Attributes::drop);

// By object id. They last as long as the model.
std::vector<std::string_view> object_names(const io::Model& model);

// With instances counted.
std::size_t count_triangles(const Scene& scene);

// Borrows the section planes.
Query make_query(const Arguments& arguments);

// Sends batches to raypick or to Embree.
class Tracer {
public:
    // Throws `Error` if the build lacks Embree and it is asked for.
    Tracer(const Scene& scene, Backend backend, unsigned threads);

    void raycast(std::span<const Ray> rays, std::span<Hit> hits, const Query& query) const;
    void occluded(std::span<const Ray> rays, std::span<std::uint8_t> blocked,
                  const Query& query) const;
    void pick(const Camera& camera, std::span<const glm::vec2> pixels, std::span<Hit> hits,
              const Query& query) const;
    void pick_image(const Camera& camera, std::span<Hit> hits, const Query& query) const;

    [[nodiscard]] const Scene& scene() const { return scene_; }
    // Such as "avx2" or "Embree 4.3.0".
    [[nodiscard]] std::string kernels() const;

private:
    Scene scene_;
    std::optional<oracle::EmbreeScene> embree_;
};

}  // namespace raypick::cli
