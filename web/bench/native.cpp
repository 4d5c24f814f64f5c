// The native side of the benchmark: native SCENE FILE.
//
// It writes the scene and its rays to FILE for worker.js, and then answers as that does: for each
// line "image" or "rays" of its input, it prints the seconds of CPU time and a checksum of the
// hits.
#include <bit>
#include <ctime>
#include <fstream>
#include <iostream>
#include <unordered_map>

#include "oracle/rays.hpp"
#include "raypick/error.hpp"
#include "raypick/pick.hpp"
#include "raypick/raycast.hpp"
#include "raypick/system.hpp"
#include "scenes/scenes.hpp"

namespace raypick {
namespace {

// Gives a run of arrays of doubles, each after its length.
std::vector<double> flatten(const scenes::Stage& stage, const std::vector<Ray>& rays) {
    std::vector<double> numbers;
    const auto add = [&](std::size_t rows, int width, const auto& number) {
        numbers.push_back(static_cast<double>(rows) * width);
        for (std::size_t row = 0; row < rows; ++row) {
            for (int i = 0; i < width; ++i) numbers.push_back(number(row, i));
        }
    };
    const Perspective& view = stage.view;
    const glm::dvec3 camera[] = {
        view.eye, view.target, view.up, {view.fov_y, view.width, view.height}};
    add(4, 3, [&](std::size_t row, int i) { return camera[row][i]; });
    add(rays.size(), 3, [&](std::size_t row, int i) { return rays[row].origin[i]; });
    add(rays.size(), 3, [&](std::size_t row, int i) { return rays[row].direction[i]; });

    const std::vector<ObjectId> objects = stage.scene.objects();
    std::unordered_map<Mesh, std::size_t> places;
    std::vector<Mesh> meshes;
    add(objects.size(), 1, [&](std::size_t row, int) {
        const auto [place, is_new] = places.emplace(stage.scene.mesh(objects[row]), meshes.size());
        if (is_new) meshes.push_back(place->first);
        return static_cast<double>(place->second);
    });
    add(objects.size(), 16,
        [&](std::size_t row, int i) { return stage.scene.transform(objects[row])[i / 4][i % 4]; });
    for (const Mesh& mesh : meshes) {
        add(mesh.vertex_count(), 3, [&](std::size_t row, int i) { return mesh.position(row)[i]; });
        add(mesh.triangle_count(), 3,
            [&](std::size_t row, int i) { return mesh.triangles()[row][i]; });
    }
    return numbers;
}

void serve(const char* name, const char* path) {
    const scenes::Stage stage = scenes::stage(name);
    const Camera camera(stage.view);
    const std::vector<Ray> rays = oracle::random_rays(stage.scene.bounds(), 1 << 18);
    const std::vector<double> numbers = flatten(stage, rays);
    std::ofstream file(path, std::ios::binary);
    file.write(reinterpret_cast<const char*>(numbers.data()),
               static_cast<std::streamsize>(numbers.size() * sizeof(double)));
    if (!file.flush()) throw Error(ErrorCode::io_failure, std::string("cannot write ") + path);

    std::vector<Hit> image(static_cast<std::size_t>(camera.width()) * camera.height());
    std::vector<Hit> hits(rays.size());
    std::cout << instruction_set() << std::endl;
    for (std::string work; std::getline(std::cin, work);) {
        const std::clock_t start = std::clock();
        if (work == "image")
            pick_image(stage.scene, camera, image, {.threads = 1});
        else
            raycast(stage.scene, rays, hits, {.threads = 1});
        const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
        const std::vector<Hit>& found = work == "image" ? image : hits;
        std::uint32_t sum = 0;
        for (const Hit& hit : found)
            sum = 31 * sum + std::bit_cast<std::uint32_t>(hit.t) + hit.triangle;
        std::cout << seconds << ' ' << found.size() << ' ' << sum << std::endl;
    }
}

}  // namespace
}  // namespace raypick

int main(int count, char** arguments) try {
    if (count != 3) throw std::invalid_argument("usage: native SCENE FILE");
    raypick::serve(arguments[1], arguments[2]);
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
