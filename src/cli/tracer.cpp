#include "cli/tracer.hpp"

#include "cli/console.hpp"
#include "cli/models.hpp"
#include "raypick/error.hpp"
#include "raypick/pick.hpp"
#include "raypick/raycast.hpp"
#include "raypick/system.hpp"

namespace raypick::cli {

Tracer::Tracer(const Scene& scene, Backend backend, unsigned threads) : scene_(scene) {
    if (backend != Backend::embree) return;
    if (!oracle::has_embree()) {
        throw Error(ErrorCode::unsupported,
                    "--backend embree: this raypick was built without Embree");
    }
    note_points_and_lines(scene, "Embree sees no points or lines");
    const Progress progress("building in Embree");
    embree_.emplace(scene, oracle::EmbreeOptions{.threads = threads});
}

void Tracer::raycast(std::span<const Ray> rays, std::span<Hit> hits, const Query& query) const {
    if (embree_) return oracle::raycast(*embree_, rays, hits, query);
    raypick::raycast(scene_, rays, hits, query);
}

void Tracer::occluded(std::span<const Ray> rays, std::span<std::uint8_t> blocked,
                      const Query& query) const {
    if (embree_) return oracle::occluded(*embree_, rays, blocked, query);
    raypick::occluded(scene_, rays, blocked, query);
}

void Tracer::pick(const Camera& camera, std::span<const glm::vec2> pixels, std::span<Hit> hits,
                  const Query& query) const {
    if (embree_) return oracle::pick(*embree_, camera, pixels, hits, query);
    raypick::pick(scene_, camera, pixels, hits, query);
}

void Tracer::pick_image(const Camera& camera, std::span<Hit> hits, const Query& query) const {
    if (embree_) return oracle::pick_image(*embree_, camera, hits, query);
    raypick::pick_image(scene_, camera, hits, query);
}

std::string Tracer::kernels() const {
    return embree_ ? "Embree " + oracle::embree_version() : std::string(instruction_set());
}

}  // namespace raypick::cli
