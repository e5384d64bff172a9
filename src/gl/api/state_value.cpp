#include "gl/api/state_value.h"

#include <algorithm>

#include "gl/api/entry.h"

namespace tessera::gl::api {

void StateValue::store(GLboolean* results) const {
    if (results)
        std::transform(values_.data(), values_.data() + count_, results, [](double v) { return v != 0; });
}

void StateValue::store(GLint* results) const {
    if (!results) return;
    std::transform(values_.data(), values_.data() + count_, results, [&](double value) {
        if (isMask_) return static_cast<GLint>(static_cast<GLuint>(value));
        return roundToInt(normalized_ ? value * 0x7fffffff : value);
    });
}

void StateValue::store(GLfloat* results) const {
    if (!results) return;
    std::transform(values_.data(), values_.data() + count_, results,
                   [](double v) { return static_cast<float>(v); });
}

}  // namespace tessera::gl::api
