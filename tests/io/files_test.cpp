#include "io/files.hpp"

#include <doctest/doctest.h>
#if !defined(_WIN32)
#include <sys/stat.h>
#endif

#include <fstream>
#include <iterator>
#include <thread>

#include "io/input.hpp"
#include "io/temp_folder.hpp"
#include "raypick/error.hpp"

namespace raypick::io {
namespace {

namespace fs = std::filesystem;

auto entry_count(const fs::path& folder) {
    return std::distance(fs::directory_iterator(folder), fs::directory_iterator());
}

TEST_CASE("a file that cannot be read or written is named, with the reason") {
    const test::TempFolder folder;
    const std::string name = base::text_of(folder.path());
    CHECK_THROWS_WITH_AS(read_file(base::path_of(name + "/a\nb")),
                         (name + "/a\\x0ab: cannot open: No such file or directory").c_str(),
                         Error);
    CHECK_THROWS_WITH_AS(read_file(folder.path()), (name + ": cannot read: Is a directory").c_str(),
                         Error);
    CHECK_THROWS_WITH_AS(write_file(folder.path(), "x"),
                         (name + ": cannot write: Is a directory").c_str(), Error);
    CHECK_THROWS_WITH_AS(write_file(base::path_of(name + "/no/file"), "x"),
                         (name + "/no/file: cannot write: No such file or directory").c_str(),
                         Error);
}

TEST_CASE("an output file appears only at commit") {
    const test::TempFolder folder;
    const fs::path path = folder.write("out", "old");
    fs::permissions(path, fs::perms::owner_read | fs::perms::owner_write);
    const fs::perms permissions = fs::status(path).permissions();
    {
        OutputFile abandoned(path);
        abandoned.write("lost");
    }
    CHECK(read_file(path) == "old");

    OutputFile file(path);
    file.write("mew");
    file.write_at(0, "n");
    file.write("er");
    CHECK(read_file(path) == "old");
    file.commit();
    CHECK(read_file(path) == "newer");
    CHECK(fs::status(path).permissions() == permissions);
    CHECK(entry_count(folder.path()) == 1);
}

TEST_CASE("a file's path may be long, and its bytes are kept as they are") {
    const test::TempFolder folder;
    const fs::path path = folder.path() / std::string(250, 'n');
    const std::string bytes("a\nb\r\n\x1a\0c", 8);
    write_file(path, "old");
    write_file(path, bytes);
    CHECK(read_file(path) == bytes);
}

#if defined(_WIN32)
TEST_CASE("a file that another program holds open is left as it was") {
    const test::TempFolder folder;
    const fs::path path = folder.write("out", "old");
    {
        const std::ifstream holder(path);
        const std::string message = base::text_of(path) + ": cannot write: Permission denied";
        CHECK_THROWS_WITH_AS(write_file(path, "new"), message.c_str(), Error);
    }
    CHECK(read_file(path) == "old");
    CHECK(entry_count(folder.path()) == 1);
}

TEST_CASE("a device is written as it is") {
    OutputFile file("NUL");
    CHECK(file.temporary().empty());
    file.write("text");
    file.commit();
}
#else
TEST_CASE("an output file is written through a link") {
    const test::TempFolder folder;
    fs::create_symlink("target", folder.path() / "link");
    write_file(folder.path() / "link", "text");
    CHECK(fs::is_symlink(folder.path() / "link"));
    CHECK(read_file(folder.path() / "target") == "text");
}

TEST_CASE("a pipe is written and read to its end") {
    const test::TempFolder folder;
    const fs::path pipe = folder.path() / "pipe";
    REQUIRE(mkfifo(pipe.c_str(), 0600) == 0);
    const std::string text(300000, 'x');
    std::thread writer([&] { write_file(pipe, text); });
    CHECK(read_file(pipe) == text);
    writer.join();
    CHECK(fs::is_fifo(pipe));
}
#endif

}  // namespace
}  // namespace raypick::io
