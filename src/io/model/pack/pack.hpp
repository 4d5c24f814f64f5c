// The pack file. docs/formats.md gives its layout, and every release must read every version.
#pragma once

#include <cstdint>
#include <string_view>

#include "io/model/draft.hpp"

namespace raypick::io {

// As in PNG's signature, the odd bytes show up a transfer that treated the file as text.
inline constexpr std::string_view pack_signature = "\x89RPK\r\n\x1a\n";
inline constexpr std::uint32_t pack_version = 2;

// The header holds the signature, the version, the version of the topologies, and the size.
inline constexpr std::size_t pack_header_size = 24;
// An array's items start, and end, at a multiple of this.
inline constexpr std::size_t pack_alignment = 8;

enum class PackState : std::uint32_t { removed, on, off };

// The enumerations of the API are stored by their values.
static_assert(static_cast<int>(ObjectKind::lines) == 1 &&
              static_cast<int>(ObjectKind::points) == 2);
static_assert(sizeof(ObjectKind) == 4 && sizeof(Wrap) == 4 && sizeof(MaterialRun) == 8);
static_assert(static_cast<int>(Wrap::clamp) == 1 && static_cast<int>(Wrap::mirror) == 2);

// A pack's last 8 bytes hold the checksum of all those before them.
std::uint64_t pack_checksum(std::string_view bytes);

inline bool is_pack(std::string_view bytes) { return bytes.starts_with(pack_signature); }

// Adds the pack's objects, nodes and entities after the model's. It does not commit the scene.
void read_pack(const InputFile& file, Model& model);

}  // namespace raypick::io
