#include "scene/object_table.hpp"

#include <utility>

namespace raypick::detail {

void ObjectTable::own(std::size_t id) {
    const std::size_t page = id / bvh::objects_per_page;
    if (is_sole_owner(pages_[page])) return;
    pages_[page] = std::make_shared<Page>(*pages_[page]);
    instance_pages_[page] = pages_[page]->instances.data();
}

void ObjectTable::make_room(std::size_t count) {
    for (std::size_t id = size_; id < size_ + count;) {
        if (id / bvh::objects_per_page == pages_.size()) {
            reserve_more(instance_pages_, 1);
            pages_.push_back(std::make_shared<Page>());
            instance_pages_.push_back(pages_.back()->instances.data());
        }
        own(id);
        const std::size_t in_page =
            std::min(size_ + count - id, bvh::objects_per_page - id % bvh::objects_per_page);
        // A scene that has outgrown one page is likely to fill the next.
        if (id >= bvh::objects_per_page) page_of(id).objects.reserve(bvh::objects_per_page);
        reserve_more(page_of(id).objects, in_page);
        id += in_page;
    }
}

void ObjectTable::append(Object&& object) { page_of(size_++).objects.push_back(std::move(object)); }

}  // namespace raypick::detail
