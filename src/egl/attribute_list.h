#pragma once

#include <algorithm>
#include <initializer_list>
#include <iterator>

#include "egl/error.h"

namespace tessera::egl {

struct Attribute {
    EGLAttrib name;
    EGLAttrib value;

    // The value, which has to be one of `allowed`.
    EGLint oneOf(std::initializer_list<EGLint> allowed, EGLint error = EGL_BAD_ATTRIBUTE) const {
        require(std::find(allowed.begin(), allowed.end(), value) != allowed.end(), error);
        return static_cast<EGLint>(value);
    }
    bool asBoolean(EGLint error = EGL_BAD_ATTRIBUTE) const { return oneOf({EGL_FALSE, EGL_TRUE}, error); }
};

// A program's list of either width, which may be null. It is its own iterator, and reads no further than its
// user does: a list with a bad name in it often lacks its terminator too.
class AttributeList {
public:
    AttributeList() = default;
    AttributeList(const EGLint* list) : narrow_(list) {}
    AttributeList(const EGLAttrib* list) : wide_(list) {}

    bool empty() const { return (!narrow_ && !wide_) || at(0) == EGL_NONE; }

    AttributeList begin() const { return *this; }
    static std::default_sentinel_t end() { return {}; }
    bool operator==(std::default_sentinel_t) const { return empty(); }
    Attribute operator*() const { return {at(0), at(1)}; }
    void operator++() { position_ += 2; }

private:
    EGLAttrib at(int offset) const { return wide_ ? wide_[position_ + offset] : narrow_[position_ + offset]; }

    const EGLint* narrow_ = nullptr;
    const EGLAttrib* wide_ = nullptr;
    int position_ = 0;
};

}  // namespace tessera::egl
