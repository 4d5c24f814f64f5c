// Turning the files of one call into a model.
#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <string>
#include <vector>

#include "io/model/draft.hpp"

namespace raypick::io {

// Meshes become objects file by file. Marks wait until the end: their ids follow those of every
// mesh, and a face in any file decides whether they come unasked.
class Assembler {
public:
    explicit Assembler(const LoadOptions& options) : options_(options) {}

    [[nodiscard]] bool has_faces() const { return has_faces_; }

    // Builds the meshes, in parallel, and adds the nodes and objects. `name` stands for the file in
    // notes, and in the errors of `finish`.
    void add_draft(Draft draft, const InputFile& file, const std::string& name);
    void add_pack(const InputFile& file, const std::string& name);

    // Adds the marks if they are wanted, and commits the scene.
    Model finish();

private:
    // The parts of item i of a list are those from `first[i]` up to `first[i + 1]`.
    using PartRanges = std::vector<std::size_t>;

    // An object of marks takes its name, node and state from an object of the same node's mesh.
    struct MarksUse {
        ObjectId beside;   // Lone marks have `no_object`.
        std::size_t list;  // This is a mesh's index, or past the meshes, that of lone marks.
    };

    struct WaitingMarks {
        std::string file_name;
        std::exception_ptr fault = {};
        std::vector<MarksDraft> marks = {};
        PartRanges first = {0};
        std::vector<MarksUse> uses = {};
        std::vector<std::string> lone_names = {};
    };

    void take_marks(Draft& draft, WaitingMarks& waiting) const;
    PartRanges split_meshes(Draft& draft) const;
    void add_nodes(Draft& draft, const PartRanges& first, WaitingMarks& waiting);
    void add_marks(WaitingMarks& waiting);

    LoadOptions options_;
    Model model_;
    bool has_faces_ = false;
    std::vector<WaitingMarks> waiting_;
    std::vector<std::size_t> marks_notes_;  // These are indices into the model's notes.
};

}  // namespace raypick::io
