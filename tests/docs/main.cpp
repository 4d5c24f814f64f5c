// Runs the example named PAGE:LINE on the bundled scene.
#include <raypick/io/model.hpp>

#include "docs/examples.hpp"

int main(int argc, char** argv) {
    const raypick::Scene scene = raypick::io::load("data/harbour.glb").scene;
    const raypick::Camera camera(raypick::Perspective{
        .eye = {36, 30, 56}, .target = {2, -1, 0}, .width = 640, .height = 480});
    for (const Example& example : examples) {
        if (argc == 2 && example.name == argv[1]) return example.run(scene, camera);
    }
    std::cerr << "no such example\n";
    return 2;
}
