// Loads a model, picks every pixel, and has Embree and the reference check the answers.
#include <iostream>
#include <raypick/io/model.hpp>
#include <raypick/oracle/compare.hpp>
#include <raypick/oracle/embree.hpp>
#include <raypick/raypick.hpp>
#include <vector>

namespace {

// Each library has its own copy of the code that throws, and all must throw the user's type.
bool errors_cross_libraries() {
    try {
        static_cast<void>(raypick::io::load("no such model.obj"));
    } catch (const raypick::Error& error) {
        return error.code() == raypick::ErrorCode::io_failure;
    }
    return false;
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 2) return 2;
    const raypick::Scene scene = raypick::io::load(argv[1]).scene;
    const raypick::Camera camera(raypick::Perspective{
        .eye = {36, 30, 56}, .target = {2, -1, 0}, .fov_y = 0.5, .width = 320, .height = 200});

    std::vector<raypick::Ray> rays;
    for (int y = 0; y < camera.height(); ++y) {
        for (int x = 0; x < camera.width(); ++x) rays.push_back(camera.ray({x, y}));
    }
    std::vector<raypick::Hit> ours(rays.size());
    std::vector<raypick::Hit> theirs(rays.size());
    raypick::pick_image(scene, camera, ours);
    raypick::oracle::raycast(raypick::oracle::EmbreeScene(scene), rays, theirs);

    const raypick::oracle::Comparison result =
        raypick::oracle::compare(raypick::oracle::Reference(scene), rays, ours, theirs);
    std::cout << result.hits << " hits, " << result.raypick_errors << " wrong\n";
    return result.passed() && result.hits > rays.size() / 4 && errors_cross_libraries() ? 0 : 1;
}
