#include "raypick/io/colmap.hpp"

#include <cmath>

#include "io/temp_folder.hpp"
#include "support/errors.hpp"

namespace raypick::test {
namespace {

const std::string cameras_text = "# Camera list\n7 SIMPLE_RADIAL 1920 1080 1000 960 540 -0.1\n";
const std::string first_image = "2 1 0 0 0 0 0 0 7 b #2.jpg\n";
const std::string second_image = "5 0 0 2 0 1 2 3 7 a.jpg\n";
const std::string keypoints = "1.5 2.5 -1 3 4 9 5 6 -1 7 8 -1\n";

template <class... T>
std::string packed(const T&... values) {
    std::string bytes;
    (bytes.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
    return bytes;
}

std::string cameras_binary(int model = 2) {
    return packed(std::uint64_t{1}, 7, model, std::uint64_t{1920}, std::uint64_t{1080}, 1000.0,
                  960.0, 540.0, -0.1);
}

std::string images_binary() {
    return packed(std::uint64_t{2}, 2, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 7, "b #2.jpg",
                  std::uint64_t{1}, 1.5, 2.5, std::int64_t{-1}, 5, 0.0, 0.0, 2.0, 0.0, 1.0, 2.0,
                  3.0, 7, "a.jpg", std::uint64_t{0});
}

std::vector<io::ColmapImage> load(const std::string& extension, const std::string& cameras,
                                  const std::string& images) {
    const TempFolder folder;
    folder.write("cameras" + extension, cameras);
    folder.write("images" + extension, images);
    return io::load_colmap(folder.path());
}

void check_model(const std::vector<io::ColmapImage>& images) {
    REQUIRE(images.size() == 2);
    CHECK(images[0].name == "a.jpg");
    CHECK(images[0].camera.eye() == glm::dvec3(1, -2, 3));
    CHECK(images[0].camera.forward() == glm::dvec3(0, 0, -1));
    CHECK(images[1].name == "b #2.jpg");
    const glm::dvec2 pixel = images[1].camera.project({6, 3, 10}).pixel;
    CHECK(std::hypot(pixel.x - 1532.5, pixel.y - 826) < 1e-9);
}

TEST_CASE("a_colmap_model_reads_the_same_however_it_was_saved") {
    check_model(load(".bin", cameras_binary(), images_binary()));
    for (const std::string& between :
         {keypoints, std::string("\n"), std::string(), "\r\n# a remark\r\n" + keypoints}) {
        std::string images = "\xef\xbb\xbf# Images\n" + first_image;
        check_model(load(".txt", cameras_text,
                         images.append(between).append(second_image).append(between)));
    }
}

TEST_CASE("a_name_that_starts_with_a_number_is_not_taken_for_keypoints") {
    for (const char* name : {"01 - front.jpg", "2024 05 01.jpg", "01 front.jpg", "17"}) {
        const std::string images = first_image + "3 1 0 0 0 0 0 0 7 " + name + "\n" + second_image;
        CHECK(load(".txt", cameras_text, images).at(0).name == name);
    }
}

TEST_CASE("a_name_that_ends_with_a_number_is_not_taken_for_keypoints") {
    for (const char* name : {"Frame 12", "Camera 2 0017"}) {
        const std::string images =
            first_image + "\n3 1 0 0 0 0 0 0 7 " + name + "\n\n" + second_image;
        CHECK(load(".txt", cameras_text, images).at(0).name == name);
    }
}

TEST_CASE("a_colmap_project_leads_to_its_only_model") {
    const TempFolder project;
    const auto load_project = [&] { return io::load_colmap(project.path()); };
    check_error(load_project, ErrorCode::bad_file, "needs cameras.bin and images.bin");
    const auto file = project.write("sparse/0/cameras.bin", cameras_binary());
    project.write("sparse/0/images.bin", images_binary());
    check_model(load_project());
    project.write("sparse/1/cameras.txt", "");
    project.write("sparse/1/images.txt", "");
    check_error(load_project, ErrorCode::bad_file, "several models");
    check_error([&] { io::load_colmap(file); }, ErrorCode::io_failure, "is a folder");
    check_error([&] { io::load_colmap(project.path() / "none"); }, ErrorCode::io_failure,
                "No such file");
}

TEST_CASE("other_camera_models_are_refused_by_name") {
    check_error([] { load(".txt", "1 FOV 9 9 1 1 1 1 1", ""); }, ErrorCode::unsupported, "'FOV'");
    check_error([] { load(".bin", cameras_binary(10), ""); }, ErrorCode::unsupported,
                "THIN_PRISM_FISHEYE");
    check_error([] { load(".bin", cameras_binary(99), ""); }, ErrorCode::unsupported, "number 99");
}

TEST_CASE("a_damaged_colmap_model_is_refused_with_its_cause") {
    const auto refused = [](const std::string& cameras, const std::string& images,
                            const char* words) {
        check_error([&] { load(".txt", cameras, images); }, ErrorCode::bad_file, words);
    };
    refused("7 PINHOLE 9 9 1 1 1\n", "", "4 parameters of PINHOLE");
    refused("7 PINHOLE 9 9 1 1 1 1 1\n", "", "has only 4");
    refused("7 PINHOLE 9 9 0 1 1 1\n", "", "camera 7: the intrinsic matrix is singular");
    refused(cameras_text + cameras_text, "", "two cameras 7");
    refused(cameras_text, first_image + "\n" + first_image, "two images are named");
    refused(cameras_text, "2 1 0 0 0 0 0 0 8 a\n", "no camera 8");
    refused(cameras_text, "2 0 0 0 0 0 0 0 7 a\n", "no rotation");
    refused(cameras_text, "2 1 0 0 0 nan 0 0 7 a\n", "image 'a'");
    refused(cameras_text, "2 1 0 0 0 0 0 0 7\n", "no name");
    refused(cameras_text, first_image + "1 2 3 4 5", "cut short");

    for (std::size_t size = 0; size < images_binary().size(); ++size)
        check_error([&] { load(".bin", cameras_binary(), images_binary().substr(0, size)); },
                    ErrorCode::bad_file, "truncated");
    for (std::size_t size = 0; size < cameras_binary().size(); ++size)
        check_error([&] { load(".bin", cameras_binary().substr(0, size), images_binary()); },
                    ErrorCode::bad_file, "truncated");
    check_error([] { load(".bin", cameras_binary(), images_binary() + "x"); }, ErrorCode::bad_file,
                "follow the last");
}

}  // namespace
}  // namespace raypick::test
