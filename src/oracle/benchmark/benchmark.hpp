// Timing raypick beside Embree on any scene.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "raypick/oracle/compare.hpp"
#include "raypick/scene.hpp"

namespace raypick {
class Camera;
}

namespace raypick::oracle {

struct BenchmarkOptions {
    // The threads that each side gets. 0 is all.
    unsigned threads = 1;
    // How many times each side runs a row. The sides alternate, and the best time counts.
    int rounds = 3;
    // The rays of a large batch. Rows of small calls use a quarter of this, and one thread.
    std::size_t rays = 1'000'000;
    // False times raypick alone, as does a build without Embree.
    bool embree = true;
};

// One row of the table.
struct Timing {
    // Rays traced or, for the row "build", triangles and objects built.
    std::size_t count = 0;
    double raypick_seconds = 0;
    // Zero if Embree did not run. On x86, its queries are timed only if the CPU has AVX2.
    double embree_seconds = 0;
    // The fastest of Embree's modes, such as "flat, packets of 8, coherent".
    std::string embree_mode;
    // An even sample of both sides' answers, as the reference judges it. Empty for the rows that
    // build, and if Embree did not run.
    Comparison comparison;

    // How many times faster raypick is. Zero if Embree did not run.
    [[nodiscard]] double ratio() const { return embree_seconds / raypick_seconds; }
};

// The rows that `Benchmark::run` knows: "image", "clicks", "random", "occluded", "bounce", "sky",
// "lidar", "parallel", "coherent_64", "clicks_64", "clicks_1000", "clicks_16000", "one_ray",
// "build" and "first_picture".
std::vector<std::string> benchmark_rows();

// Times one scene from one camera.
//
// Embree gets its best on each row: its widest instruction set, flat or instanced, built at high
// quality, with single rays, packets or streams, the coherent flag where it helps, square blocks of
// pixels and flush to zero. Both sides pay for making rays and storing hits. "build" is against
// Embree's medium quality, and "first_picture", a build and an image, against whichever is quickest
// for that. Embree ignores cut-outs, and so do both sides in the rows that build.
//
// Embree's trees are built when a row first needs them. Use one `Benchmark` from one thread.
class Benchmark {
public:
    // Throws `Error` if the scene has uncommitted edits, or `rounds` or `rays` is less than 1.
    Benchmark(const Scene& scene, const Camera& camera, const BenchmarkOptions& options = {});

    // Throws `Error` for a row that `benchmark_rows` does not list.
    [[nodiscard]] Timing run(std::string_view row);

private:
    struct State;
    std::shared_ptr<State> state_;
};

}  // namespace raypick::oracle
