#pragma once

#include <memory>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "gl/entry_points.h"

namespace tessera::gl {

// What every GL object has. An object outlives its name while something is still bound or attached to it.
struct Object {
    explicit Object(GLuint objectName) : name(objectName) {}

    const GLuint name;
    std::string label;
};

template <typename T>
GLuint nameOf(const std::shared_ptr<T>& object) {
    return object ? object->name : 0;
}

// The names of one kind of object. A name is free, or reserved, or has an object; 0 is always free.
template <typename T>
class NameTable {
public:
    using Ref = std::shared_ptr<T>;

    // Null if the name has no object.
    const Ref& find(GLuint name) const { return slotOf(name).object; }
    bool isReserved(GLuint name) const { return slotOf(name).reserved; }

    GLuint reserve() {
        GLuint name = 0;
        while (name == 0 || isReserved(name)) name = lastReleased_ ? takeReleased() : next_++;
        makeSlot(name).reserved = true;
        return name;
    }

    // The name's object, which is made from the name and `arguments` if this is its first use.
    template <typename Made = T, typename... Arguments>
    const Ref& findOrCreate(GLuint name, Arguments... arguments) {
        if (const Ref& object = find(name)) return object;
        Slot& slot = makeSlot(name);
        slot.object = std::make_shared<Made>(name, arguments...);
        slot.reserved = true;
        return slot.object;
    }

    // Allocates nothing, so a program that is out of memory can still delete.
    void release(GLuint name) {
        if (!isReserved(name)) return;
        if (name >= kDenseNames) {
            sparse_.erase(name);
            return;
        }
        Slot& slot = dense_[name];
        slot.object = nullptr;
        slot.reserved = false;
        if (!std::exchange(slot.listed, true)) slot.releasedBefore = std::exchange(lastReleased_, name);
    }

private:
    struct Slot {
        Ref object;
        bool reserved = false;
        bool listed = false;  // In the list of released names, where it stays even if it is bound again.
        GLuint releasedBefore = 0;
    };

    // Generated names are small, so they index an array. A program may also bind any name that it likes.
    static constexpr GLuint kDenseNames = 1 << 16;

    const Slot& slotOf(GLuint name) const {
        if (name < dense_.size()) return dense_[name];
        const auto entry = sparse_.find(name);
        return entry == sparse_.end() ? free_ : entry->second;
    }

    Slot& makeSlot(GLuint name) {
        if (name >= kDenseNames) return sparse_[name];
        if (name >= dense_.size()) dense_.resize(name + 1);
        return dense_[name];
    }

    GLuint takeReleased() {
        Slot& slot = dense_[lastReleased_];
        slot.listed = false;
        return std::exchange(lastReleased_, slot.releasedBefore);
    }

    std::vector<Slot> dense_;
    std::unordered_map<GLuint, Slot> sparse_;
    GLuint lastReleased_ = 0;
    GLuint next_ = 1;
    const Slot free_{};
};

}  // namespace tessera::gl
